##@ Measure

.PHONY: bench
bench: envtest-tools build ## Measure the operator at 1,000 nodes and 10,000 pods (Linux); BENCH_FLAGS=-help lists the options
	go build -o bin/bench ./test/bench
	$(TEST_ENV) $(DEFAULT_GC) unshare --map-root-user --net sh -ec \
		'ip link set lo up; ip address add 10.77.0.1/16 dev lo; unset HTTP_PROXY HTTPS_PROXY http_proxy https_proxy; exec bin/bench $(BENCH_FLAGS)'
