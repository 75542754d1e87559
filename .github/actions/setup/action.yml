name: Set up
description: Puts the pinned Deno on PATH and, on Linux x64, what the checks and the live tests need

inputs:
  tools:
    description: Also install micromamba and strace, and allow network namespaces
    default: "false"

runs:
  using: composite
  steps:
    - shell: bash
      run: .ci/deno "$RUNNER_TEMP/deno" >> "$GITHUB_PATH"
    - if: inputs.tools == 'true'
      shell: bash
      run: |
        "$CONDA/bin/conda" create -y -q -p "$RUNNER_TEMP/mamba" --override-channels -c conda-forge micromamba
        sudo ln -s "$RUNNER_TEMP/mamba/bin/micromamba" /usr/local/bin/micromamba
        sudo apt-get install -y -qq strace
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
