// Package controllers sets up the four policy kinds, each of which has a package below this one. It makes no request itself.
package controllers

import (
	"flag"

	"shipkeeper.dev/shipkeeper/internal/engine"
)

// Options holds the kinds' own settings.
type Options struct {
	image     imageOptions
	resources resourcesOptions
}

// Bind declares the flags.
func (o *Options) Bind(flags *flag.FlagSet) {
	o.image.Bind(flags)
	o.resources.Bind(flags)
}

// Setup sets up every kind. At admission they change a pod in this order.
func Setup(env *engine.Env, options Options) ([]engine.Evaluator, error) {
	var kinds []engine.Evaluator
	for _, setup := range []func(*engine.Env, Options) (engine.Evaluator, error){setupTaint, setupResources, setupImage, setupCrashLoop} {
		kind, err := setup(env, options)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}
