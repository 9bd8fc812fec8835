# Packs the programs that `./run` has built. package.sh sets the variables, and appends the run requirements.
package:
  name: outspan
  version: ${{ env.get("OUTSPAN_VERSION") }}

build:
  string: ${{ env.get("OUTSPAN_TORCH") }}_0
  script:
    file: build.sh
    env:
      OUTSPAN_BUILD: ${{ env.get("OUTSPAN_BUILD") }}
      OUTSPAN_ENVIRONMENT: ${{ env.get("OUTSPAN_ENVIRONMENT") }}
  dynamic_linking:
    # Nothing is compiled here, so there is no host environment in which to look for the libraries.
    binary_relocation: false
    missing_dso_allowlist: ["*"]

about:
  summary: Study question answering outside its training domain

requirements:
  run:
