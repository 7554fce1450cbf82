E2E_PREREQS += bin/metrics-server

.PHONY: bin/metrics-server
bin/metrics-server:
	@mkdir -p bin && path=$$(hack/metrics-server.sh) && ln -sf "$$path" $@
