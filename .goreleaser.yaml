version: 2
project_name: hailmux

before:
  hooks:
    - rm -rf bin/share
    - mkdir -p bin/share/man bin/share/completions
    - go build -tags man -trimpath -ldflags "-X github.com/hailmux/hailmux/internal/sys/version.release={{ .Version }}" -o bin/share/generate ./cmd/hailmux
    - bin/share/generate man bin/share/man
    - sh -c 'gzip -9n bin/share/man/*.1'
    - sh -c 'for shell in bash zsh fish; do bin/share/generate completion $shell >bin/share/completions/hailmux.$shell; done'

# A build for each target, so that TARGETS can pick some.
builds:
  - &build
    id: linux_amd64
    targets: [linux_amd64]
    skip: '{{ not (contains (envOrDefault "TARGETS" "linux_amd64") "linux_amd64") }}'
    main: ./cmd/hailmux
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/hailmux/hailmux/internal/sys/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: linux_arm64
    targets: [linux_arm64]
    skip: '{{ not (contains (envOrDefault "TARGETS" "linux_arm64") "linux_arm64") }}'
  - <<: *build
    id: darwin_amd64
    targets: [darwin_amd64]
    skip: '{{ not (contains (envOrDefault "TARGETS" "darwin_amd64") "darwin_amd64") }}'
  - <<: *build
    id: darwin_arm64
    targets: [darwin_arm64]
    skip: '{{ not (contains (envOrDefault "TARGETS" "darwin_arm64") "darwin_arm64") }}'

archives:
  - formats: [tar.gz]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: bin/share/completions/*, dst: completions, strip_parent: true }
      - { src: bin/share/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb]
    description: A terminal multiplexer for several coding agents at once
    maintainer: The hailmux authors
    license: MIT
    section: utils
    recommends: [git]
    suggests: [openssh-client]
    contents:
      - { src: bin/share/man/*, dst: /usr/share/man/man1/ }
      - { src: bin/share/completions/hailmux.bash, dst: /usr/share/bash-completion/completions/hailmux }
      - { src: bin/share/completions/hailmux.zsh, dst: /usr/share/zsh/vendor-completions/_hailmux }
      - { src: bin/share/completions/hailmux.fish, dst: /usr/share/fish/vendor_completions.d/hailmux.fish }
      - { src: LICENSE, dst: /usr/share/doc/hailmux/copyright }
      - { src: docs/*.md, dst: /usr/share/doc/hailmux/ }
      - { src: docs/pictures/*, dst: /usr/share/doc/hailmux/pictures/ }

snapshot:
  version_template: "{{ .Version }}+{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
