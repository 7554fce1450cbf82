package controllers

import (
	"cmp"
	"errors"
	"flag"
	"time"

	"shipkeeper.dev/shipkeeper/controllers/resources"
	"shipkeeper.dev/shipkeeper/internal/engine"
)

const defaultUsageInterval = time.Minute

type resourcesOptions struct {
	// usageInterval is 0 for the default.
	usageInterval time.Duration
}

func (o *resourcesOptions) Bind(flags *flag.FlagSet) {
	flags.Func("usage-interval", "How often to read the metrics API, for each namespace that needs it. Default: 1m.", func(text string) (err error) {
		if o.usageInterval, err = time.ParseDuration(text); err != nil || o.usageInterval < 5*time.Second || o.usageInterval > time.Hour {
			return errors.New("write a duration from 5s to 1h")
		}
		return nil
	})
}

func setupResources(env *engine.Env, options Options) (engine.Evaluator, error) {
	return resources.Setup(env, cmp.Or(options.resources.usageInterval, defaultUsageInterval))
}
