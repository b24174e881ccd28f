name: Install modpacker
description: Downloads a released modpacker, checks its checksum, and puts it on the PATH.
inputs:
  version:
    description: A version such as 0.1.0, or `latest`. By default it is the version of what stands after the `@` in `uses`.
    required: false
runs:
  using: composite
  steps:
    - shell: bash
      env:
        SERVER: ${{ github.server_url }}
        REPOSITORY: ${{ github.action_repository || github.repository }}
        VERSION: ${{ inputs.version }}
      run: |
        # Inside another action, the context may name that one. This action's folder names its own repository.
        if [[ ${GITHUB_ACTION_PATH//\\//} =~ /_actions/([^/]+/[^/]+)/ ]]; then
          REPOSITORY=${BASH_REMATCH[1]}
        fi
        bash "$GITHUB_ACTION_PATH/.github/install" "$SERVER/$REPOSITORY/releases" "$VERSION" "$RUNNER_TEMP/modpacker" >> "$GITHUB_PATH"
