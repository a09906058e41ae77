version: 2
project_name: tfwire

before:
  hooks:
    - mkdir -p .build/completions
    - sh -c 'for shell in bash zsh fish; do go run . completion "$shell" > ".build/completions/tfwire.$shell" || exit; done'
    - npm --prefix editors/vscode ci
    - npm --prefix editors/vscode run package -- {{ .Version }}

# One program under two names: tflint finds a ruleset by its file name.
builds:
  - &build
    id: command
    binary: tfwire
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/tfwire/tfwire/project.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: ruleset
    binary: tflint-ruleset-tfwire

archives:
  - id: command
    ids: [command]
    name_template: "tfwire_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - src: .build/completions/*
        dst: completions
        strip_parent: true
  # tflint --init asks for exactly this name, and for checksums.txt.
  - id: ruleset
    ids: [ruleset]
    name_template: "tflint-ruleset-tfwire_{{ .Os }}_{{ .Arch }}"
    formats: [zip]
    files: [LICENSE]

checksum:
  name_template: checksums.txt
  algorithm: sha256
  extra_files: &extension
    - glob: editors/vscode/dist/tfwire.vsix
      name_template: "tfwire_{{ .Version }}.vsix"

release:
  extra_files: *extension
