package controllers

import (
	"errors"
	"flag"

	"shipkeeper.dev/shipkeeper/controllers/image"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/receiver"
	"shipkeeper.dev/shipkeeper/internal/registry"
)

type imageOptions struct {
	registry registry.Options
	receiver receiver.Options
}

func (o *imageOptions) Bind(flags *flag.FlagSet) {
	o.registry.Bind(flags)
	o.receiver.Bind(flags)
}

// NewChecker returns a registry checker with the install's settings.
func (o *Options) NewChecker(env *engine.Env) (*registry.Checker, error) {
	return registry.New(o.image.registry, env.Cluster.Client, env.Namespace)
}

func setupImage(env *engine.Env, options Options) (engine.Evaluator, error) {
	checker, err := options.NewChecker(env)
	if err != nil {
		return nil, err
	}
	if env.Manager != nil {
		if err := errors.Join(env.Manager.Add(checker), receiver.Setup(env.Manager, options.image.receiver, env.Namespace, checker.Pushed)); err != nil {
			return nil, err
		}
	}
	return image.Setup(env, checker)
}
