name: Install modpacker
description: Downloads a released modpacker, checks its checksum, and puts it on the PATH.
inputs:
  version:
    description: A version such as 0.1.0, or `latest`. By default it is the tag after the `@` in `uses`.
    required: false
runs:
  using: composite
  steps:
    - shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases
        VERSION: ${{ inputs.version || github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/install" "$RELEASES" "$VERSION" "$RUNNER_TEMP/modpacker" >> "$GITHUB_PATH"
