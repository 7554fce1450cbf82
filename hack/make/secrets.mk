UNIT_PREREQS += secret-providers
E2E_PREREQS += secret-providers

# The tests run these scripts too, to find the files. They must have run before, because the end-to-end suite has no network.
.PHONY: secret-providers
secret-providers:
	@hack/secrets/crds.sh >/dev/null
	@hack/secrets/build-external-secrets.sh >/dev/null
