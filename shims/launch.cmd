@echo off
rem Written by `nxthooks install`, which replaces it.
setlocal DisableDelayedExpansion
{{present}}
{{folders}}
rem These would steer Deno or stop it. Hooks get the user's own values back.
if not defined NXTHOOKS_USER_DENO_DIR set "NXTHOOKS_USER_DENO_DIR=%DENO_DIR%"
if not defined NXTHOOKS_USER_DENO_DIR set "NXTHOOKS_USER_DENO_DIR= "
set "DENO_DIR={{cache}}"
set "DENO_NO_UPDATE_CHECK=1"
set "DENO_DISABLE_NODE_SHIM=1"
{{hide}}
{{start}}
:gone
echo [nxthooks] The runtime is missing or broken, so no hook runs. Run nxthooks install. 1>&2
exit /b {{otherwise}}
