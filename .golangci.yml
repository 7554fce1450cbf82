version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - ginkgolinter
    - gocritic
    - gocyclo
    - intrange
    - loggercheck
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        # A plan is pure. So is every package of ours that it may import, which this same rule checks.
        pure:
          list-mode: strict
          files:
            - "**/controllers/*/plan/*.go"
            - "**/api/**/*.go"
            - "**/internal/{action,deadline,diagnosis,filter,history,imageinfo,kube,policy,text,usage,window,workload}/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/Masterminds/semver/v3
            - github.com/distribution/reference
            - github.com/opencontainers/go-digest
            - github.com/robfig/cron/v3
            - k8s.io/api/
            - k8s.io/apimachinery/
            - k8s.io/component-helpers/
            - k8s.io/utils/ptr
            - shipkeeper.dev/shipkeeper/api/
            - shipkeeper.dev/shipkeeper/internal/action$
            - shipkeeper.dev/shipkeeper/internal/deadline$
            - shipkeeper.dev/shipkeeper/internal/diagnosis$
            - shipkeeper.dev/shipkeeper/internal/filter$
            - shipkeeper.dev/shipkeeper/internal/imageinfo$
            - shipkeeper.dev/shipkeeper/internal/kube$
            - shipkeeper.dev/shipkeeper/internal/policy$
            - shipkeeper.dev/shipkeeper/internal/text$
            - shipkeeper.dev/shipkeeper/internal/usage$
            - shipkeeper.dev/shipkeeper/internal/window$
            - shipkeeper.dev/shipkeeper/internal/workload$
        no-io:
          list-mode: lax
          files:
            - "**/controllers/*/plan/*.go"
            - "**/internal/{action,deadline,diagnosis,filter,history,imageinfo,kube,policy,text,usage,window,workload}/*.go"
            - "!$test"
          deny:
            - {pkg: context, desc: "a pure package makes no request: have observe.go read it, and pass it in Input"}
            - {pkg: log, desc: "a pure package does not log: return an outcome or an Event"}
            - {pkg: math/rand, desc: "a pure package gives the same result for the same input"}
            - {pkg: net, desc: "a pure package makes no request"}
            - {pkg: os, desc: "a pure package reads no file and no environment"}
            - {pkg: sync, desc: "a pure package shares no state: return the next State from the plan"}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc)$
          msg: a plan takes the time from its Input
        - pattern: ^client\.\w+\.(Create|Update|Patch|Apply|Delete|DeleteAllOf|Status|SubResource)$
          msg: only the executor writes, so return an action from the plan
        - pattern: ^(record\.Store\.Save|record\.NewConcurrencyLimiter|secretsync\.Syncer\.Step|events\.Writer\.Add|workloadclient\.NewWriter)$
          msg: only the executor writes, so return an action from the plan
    ginkgolinter:
      forbid-focus-container: true
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,*rapid.T,Gomega,gomega.Gomega"
        - name: early-return
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: var-declaration
    staticcheck:
      dot-import-whitelist:
        - github.com/onsi/ginkgo/v2
        - github.com/onsi/gomega
        - github.com/onsi/gomega/gstruct
        - shipkeeper.dev/shipkeeper/test/e2e/framework
        - shipkeeper.dev/shipkeeper/test/e2e/installcheck
  exclusions:
    generated: strict
    presets:
      - std-error-handling
    rules:
      # A test's builder may well be called with one value so far.
      - path: _test\.go
        linters: [unparam, forbidigo]
      - path-except: ^controllers/
        linters: [forbidigo]
      - path-except: /plan/
        text: a plan takes the time
        linters: [forbidigo]

formatters:
  exclusions:
    paths: [zz_generated]
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - shipkeeper.dev/shipkeeper

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
