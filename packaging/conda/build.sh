#!/usr/bin/env bash
# The recipe's script: installs the finished build, and cuts its ties to the environment that it was built in.
set -euo pipefail
export LC_ALL=C

"$OUTSPAN_ENVIRONMENT/bin/cmake" --install "$OUTSPAN_BUILD" --prefix "$PREFIX" --strip >/dev/null

for program in "$PREFIX"/bin/* "$PREFIX"/lib/outspan/*; do
  patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to "$(dirname "$program")" "$PREFIX")/lib" "$program"
  # LibTorch's assertions quote the paths of its headers. As many slashes take the folder's place, so nothing moves.
  sed -i "s|${OUTSPAN_ENVIRONMENT//[^[:alnum:]\/-]/.}|${OUTSPAN_ENVIRONMENT//?//}|g" "$program"
done
