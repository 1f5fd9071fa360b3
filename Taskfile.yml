version: "3"

env:
  CGO_ENABLED: "0"

tasks:
  default:
    cmd: task --list
    silent: true

  build:
    desc: Build bin/hailmux
    cmd: go build -o bin/hailmux ./cmd/hailmux

  test:
    desc: Run the unit and end-to-end tests, which need only Go and git
    cmd: go test ./... {{.CLI_ARGS}}

  test:faults:
    desc: Run the stories of crashes, reboots, lost files and erasure, which need only Go and git
    cmd: go test -tags faults ./test/faults {{.CLI_ARGS}}

  test:race:
    desc: Run both under the race detector, the binary under test included
    cmd: CGO_ENABLED=1 GOFLAGS=-race go test -tags faults ./... {{.CLI_ARGS}}

  test:real:
    desc: Install the pinned agents, and test with them, tmux, sshd and the last release
    cmds:
      - test/real/install
      # A real agent's timing differs from run to run, so up to three tests may fail once. The summary names them.
      - >-
        gotestsum --rerun-fails=1 --rerun-fails-max-failures=3 --packages './test/real/... ./test/release ./test/soak'
        -- -tags real -count=1 -timeout 20m -p 1 -parallel 3 {{.CLI_ARGS}}
      - go test -count=1 ./panes/internal/conversation -run RandomRuns -seed 500 -runs 2000
      - go test -tags real -count=1 -run Tmux ./engine

  fuzz:
    desc: Run every fuzz target in turn, each on 100,000 inputs or on RUNS
    # With a time in place of a count, Go 1.26 sometimes reports its own deadline as a failure.
    cmd: |
      git grep '^func Fuzz' -- '*_test.go' | sed 's|/[^/]*:func | |; s|(.*||' | while read -r folder target; do
        go test "./$folder" -run '^$' -fuzz "^$target\$" -fuzztime {{.RUNS | default "100000"}}x -fuzzminimizetime 100x {{.CLI_ARGS}} || exit 1
      done

  compat:
    desc: Run the main job on a spread of the supported versions of Claude Code and Codex
    cmd: test/real/compat {{.CLI_ARGS}}

  lint:
    desc: Run golangci-lint, and go vet for Linux and macOS
    cmds:
      - golangci-lint run ./...
      - GOOS=linux go vet -tags real,man,soak,faults ./...
      - GOOS=darwin go vet -tags real,man,soak,faults ./...

  bench:
    desc: Run every benchmark, one after another
    cmds:
      - go test -p 1 -timeout 0 -run '^$' -bench . -benchmem ./...
      - task: bench:mux
      - task: bench:agents
      - task: bench:vault
      - task: bench:real

  bench:mux:
    desc: Measure hailmux beside tmux
    deps: [build]
    cmd: go run ./bench/mux -hailmux bin/hailmux {{.CLI_ARGS}}

  bench:agents:
    desc: Measure hailmux beside tmux while six real agents stream and rest, as the median of five runs or of RUNS
    cmds:
      - test/real/install
      - go test -tags real -timeout 0 -run '^$' -bench . -benchtime {{.RUNS | default "5"}}x ./bench/agents

  bench:scale:
    desc: Measure 200 panes, 20 terminals and 5,000 turns beside a tenth of each
    cmd: go test -timeout 0 -run '^$' -bench . -benchtime 1x ./bench/scale {{.CLI_ARGS}}

  bench:vault:
    desc: Measure history beside ripgrep, on made-up transcripts or those of CORPUS=DIR
    deps: [build]
    cmd: go run ./bench/vault -hailmux bin/hailmux -home "{{.CORPUS}}"

  bench:real:
    desc: Measure typing over SSH, what `run` adds to a real agent, and what suspending one saves
    cmds:
      - test/real/install
      - go test -tags real -run '^$' -bench RemoteEcho -benchtime 100x ./test/real
      - go test -tags real -run '^$' -bench RunOverhead -benchtime 10x ./test/real
      - go test -tags real -run '^$' -bench Suspend -benchtime 1x ./test/real

  soak:
    desc: Kill and restart a busy server 200 times each, then look for leaks
    cmd: go test -tags soak -count=1 -timeout 0 -v ./test/soak {{.CLI_ARGS}}

  soak:real:
    desc: Give eight real agents 1,000 prompts, answers and interrupts while every core is busy
    cmds:
      - test/real/install
      - go test -tags real -count=1 -timeout 0 -v ./test/real/soak -agents 8 -actions 1000 -busy {{.CLI_ARGS}}

  dist:
    desc: Build the archives and the .deb into dist/ (TARGETS=linux_amd64 for just one)
    cmd: goreleaser release --snapshot --clean

  docs:
    desc: Write the manual's tables of commands, keys, options and calls from the code
    cmd: go test -count=1 ./cmd/hailmux ./internal/api ./internal/config/... -run '^TestManual' -update

  picture:
    desc: Draw the manual's pictures from the demo, in the DejaVu fonts
    cmd: go test -count=1 ./test/e2e -run '^(TestDemoShows|TestTheManualsTour)' -pictures "{{.ROOT_DIR}}/docs/pictures"
