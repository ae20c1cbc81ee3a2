PROGRAMS := $(notdir $(patsubst %/,%,$(wildcard functions/*/)))
BROWSER_CODE := $(shell find internal -path '*/assets/*.js')
VERSION = $(shell git describe --tags --always --dirty)
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# Tests run in their own folders, so they need the whole path.
export override PARAPH_CORPUS := $(abspath $(PARAPH_CORPUS))

.PHONY: help dev localstack quick test lint build synth deploy dist openapi

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

dev: ## Run the whole service on this machine; needs only Go (flags: ARGS="--addr ...")
	go build -o build/paraph ./cmd/paraph
	exec build/paraph dev $(ARGS)

LOCALSTACK_URL ?= http://127.0.0.1:4566

localstack: ## Run the service on a LocalStack that you have started; see docs/local.md
	go build -o build/paraph ./cmd/paraph
	exec build/paraph dev --aws-endpoint $(LOCALSTACK_URL) --keep-embedded states,ses --data .paraph-localstack $(ARGS)

# make lint runs all of go vet. Collecting garbage less often saves a quarter of the time in the linker and in the tests.
# Many tests wait for timers and queues, so one more package runs than there are processors.
GO_TEST = GOGC=400 go test -vet=off -p $$(($$(getconf _NPROCESSORS_ONLN) + 1))

# Tests in these packages, and in all below e2e/, need other programs or much time.
SLOW := e2e/% infra scripts $(addprefix internal/,app/signing aws/sealkey docx docx/crosscheck local/devenv \
	pdf pdf/authority pdf/cms pdf/object pdf/pdfium pdf/pdftest pdf/text remote/malware render/report worker/inspect worker/mail)
QUICK = $(filter-out $(addprefix $(shell go list -m)/,$(SLOW)),$(shell go list ./...))

# With nothing on their PATH, tests that come to need another program fail here on every machine.
quick: ## Run the tests that need only Go
	@$(GO_TEST) -exec 'env PATH=/nonexistent' $(QUICK)

test: ## Install the test tools and run every test; PARAPH_CORPUS=FOLDER adds a corpus of real files
	scripts/install-tools test
	scripts/typescript-sdk test
	scripts/python-sdk test
	$(GO_TEST) -timeout 60m $(if $(PARAPH_CORPUS),-tags corpus) ./...

RACE = $(GO_TEST) -race

.PHONY: race
race: ## Run the concurrent parts under the race detector; needs a C compiler
	$(RACE) ./e2e/webhooks ./internal/local/lambdas ./internal/local/queues
	$(RACE) -run 'Concurrent|InParallel|OfManyAtOnce' ./e2e/api ./e2e/signing

.PHONY: soak
soak: ## Run 1,000 documents with 10% of AWS calls failing; see docs/faults.md (ARGS="-seed N -documents N")
	$(if $(PARAPH_PYHANKO_PYTHON),,scripts/install-tools test)
	GOGC=400 go test ./e2e/faults -v -count 1 -timeout 24h -run TestNothingIsLostUnderFaults -documents 1000 -seed 0 $(ARGS)

FUZZTIME ?= 30s

.PHONY: fuzz
fuzz: ## Run each fuzz target for FUZZTIME; a finding is saved under testdata/fuzz/, where it stays as a test
	@set -e; for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' $$file); do \
			echo $$target; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x ./$$(dirname $$file); \
		done; \
	done

# golangci-lint's cache holds whole paths. Shared with a checkout that is gone, it reports findings that the code has waived.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/build/golangci-lint
lint: ## Install the linters and check the Go, the browser code, the OpenAPI file and the clients
	scripts/install-tools lint
	go vet -tags corpus,images ./...
	"$$(scripts/tool folder golangci-lint)/bin/golangci-lint" run --allow-parallel-runners ./...
	$(if $(BROWSER_CODE),"$$(scripts/tool folder npm)/node_modules/.bin/tsc" --project tsconfig.json)
	REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true "$$(scripts/tool folder redocly)/node_modules/.bin/redocly" lint docs/openapi.json
	"$$(scripts/tool folder npm)/node_modules/.bin/biome" lint --error-on-warnings internal
	scripts/typescript-sdk lint
	scripts/python-sdk lint

LAMBDA := CGO_ENABLED=0 GOOS=linux GOARCH=arm64
LAMBDA_FLAGS := -tags lambda.norpc -trimpath -buildvcs=false

build: ## Build the arm64 Lambda binaries into build/functions/
	@set -e; for program in $(PROGRAMS); do \
		echo "build/functions/$$program/bootstrap"; \
		$(LAMBDA) go build $(LAMBDA_FLAGS) -ldflags '-s -w' \
			-o build/functions/$$program/bootstrap ./functions/$$program; \
		chmod 0755 build/functions/$$program/bootstrap; \
	done

IMAGE_BUILDER ?= $(if $(shell command -v buildah),buildah,docker)

.PHONY: images
images: export IMAGE_BUILDER := $(IMAGE_BUILDER)
images: ## Build the container images and seal a DOCX in them; see docs/images.md (IMAGE_BUILDER=docker, BASE=mmdebstrap)
	scripts/image base $(BASE)
	$(if $(PARAPH_PYHANKO_PYTHON),,scripts/install-tools test)
	go test -tags images ./e2e/images -v -count 1 -timeout 60m

synth: build ## Write the CloudFormation templates to cdk.out/; needs Node.js, and no AWS account
	rm -rf cdk.out
	CDK_OUTDIR=cdk.out go run ./infra

# go list -export compiles, and leaves out the linking.
.PHONY: check-synth
check-synth: ## Check that the programs compile for Lambda and that the stacks synthesise; writes nothing
	$(LAMBDA) go list -export $(LAMBDA_FLAGS) ./functions/... >/dev/null
	go run ./infra check-synth

deploy: ## Deploy to AWS with the settings in deploy.json; see docs/deploy.md (flags for cdk deploy: ARGS="...")
	scripts/check-deploy
	go run ./infra check-account
	$(MAKE) build
	scripts/cdk deploy --all $(ARGS)

dist: ## Write release archives of the command line to build/dist/ (PLATFORMS="linux/amd64 ...", VERSION=...)
	scripts/dist "$(VERSION)" $(PLATFORMS)

SDK_OUT ?= build/sdk

.PHONY: sdk
sdk: ## Write the clients' packages to build/sdk/
	scripts/install-tools sdk
	scripts/typescript-sdk pack "$(SDK_OUT)"
	scripts/python-sdk wheel "$(SDK_OUT)"

.PHONY: bench

bench: ## Measure speed and cost into build/bench.json; see docs/performance.md (flags: ARGS="-only seal_")
	scripts/install-tools test
	go run ./bench $(ARGS)

openapi: ## Rewrite docs/openapi.json from the code, and the clients' types from that
	go test ./internal/api -run TestCommittedOpenAPIIsCurrent -update
	scripts/install-tools sdk
	scripts/typescript-sdk generate
	scripts/python-sdk generate

events: ## Rewrite the sample events in events/
	go test ./e2e/runtime -run TestEveryFunctionAndRouteHasItsSample -update

# SAM hands its credentials to the functions, so it gets none of the user's own.
SAM := env -u AWS_PROFILE -u AWS_SESSION_TOKEN AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true sam
EVENT ?= events/$(FUNCTION).json

.PHONY: events sam-files sam-api sam-invoke

sam-files:
	go run ./internal/local/sam
	@set -e; for program in $(PROGRAMS); do \
		CGO_ENABLED=0 GOOS=linux go build -o build/sam/$$program/bootstrap ./functions/$$program; \
	done

sam-api: sam-files ## Serve every route with SAM, on a running `make dev`; needs Docker
	$(SAM) local start-api $(ARGS)

sam-invoke: $(if $(FUNCTION),sam-files) ## Run FUNCTION=NAME with SAM on its sample, or on EVENT=FILE; needs Docker
	$(if $(FUNCTION),,$(error name a function, as in: make sam-invoke FUNCTION=openapi))
	$(SAM) local invoke $(FUNCTION) --event $(EVENT) $(ARGS)
