UNIT_PREREQS += prometheus
E2E_PREREQS += prometheus alertmanager

# The tests run this script too, to find the files. It must have run before, because the end-to-end suite has no network.
.PHONY: prometheus
prometheus:
	@hack/monitoring/prometheus.sh >/dev/null

.PHONY: alertmanager
alertmanager:
	@hack/system-packages.sh alerts
