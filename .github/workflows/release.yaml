name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

# Each release extends the catalog of the one before.
concurrency: release

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
      pull-requests: write
    env:
      GH_TOKEN: ${{ github.token }}
      MAINTAINER: ${{ vars.MAINTAINER }}
      REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      # The CI job has built operator-sdk and opm.
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/shipkeeper
          key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('hack/**/*.mk', 'hack/**/*.sh', 'hack/tools/go.*') }}
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Read the version and its notes
        run: |
          version=${GITHUB_REF_NAME#v}
          echo "VERSION=$version" >>"$GITHUB_ENV"
          awk -v version="$version" '/^## / { inside = $2 == version; next } inside' CHANGELOG.md >"$RUNNER_TEMP/notes.md"
          grep -q . "$RUNNER_TEMP/notes.md" || { echo "CHANGELOG.md has no section '## $version'" >&2; exit 1; }
      - run: make plugin-release PLUGIN_URL="$REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - run: make publish IMAGE_TAG_BASE="ghcr.io/${GITHUB_REPOSITORY,,}"
      - name: Push the new catalog to a branch
        run: |
          make record-release
          git switch --create "release/$GITHUB_REF_NAME"
          git add catalog hack/release/last-release
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "Record release $VERSION"
          git push origin HEAD
      - name: Create the GitHub release
        run: |
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file "$RUNNER_TEMP/notes.md" dist/*.yaml dist/*.tgz dist/krew/*
      - name: Propose the new catalog
        run: |
          gh pr create --title "Record release $VERSION" --body "The next release is refused until this is merged."
