#!/bin/sh
# Written by `nxthooks install`, which replaces it. A harness's entry sources it.
# It uses builtins only, so that nothing is started but the runtime.
if {{present}}; then
  {{limit}}
  export {{folders}}
  [ -n "${HOME-}" ] || export HOME={{home}}
  # These would steer Deno or stop it. Hooks get the user's own values back.
  export NXTHOOKS_USER_DENO_DIR="${NXTHOOKS_USER_DENO_DIR-${DENO_DIR-}}" DENO_DIR={{cache}}
  export DENO_NO_UPDATE_CHECK=1 DENO_DISABLE_NODE_SHIM=1
  {{hide}}
  # Deno cannot start in a deleted folder. A dispatch needs none: the payload names its own.
  # shellcheck disable=SC2050
  [ {{subcommand}} != dispatch ] || [ . -ef "${PWD-}" ] || cd "${PWD:-/}" 2>/dev/null || cd / || :
  {{start}}
fi
{{otherwise}}
