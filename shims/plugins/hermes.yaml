name: nxthooks
version: "1"
description: Runs the hooks of your nxthooks directory.
