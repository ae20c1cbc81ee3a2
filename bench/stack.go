package main

import (
	"context"
	"errors"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/settings"
)

// meteredStack is a local stack, a client with its live key, and a meter on its functions.
type meteredStack struct {
	*local.Stack
	api   *client.Client
	meter *meter
}

// onStack measures on a new stack, which has no sweeper and no rate limits to speak of.
func onStack(measure func(context.Context, meteredStack) ([]row, error)) func(context.Context) ([]row, error) {
	return onStackWith(func(*settings.Settings) {}, measure)
}

func onStackWith(change func(*settings.Settings), measure func(context.Context, meteredStack) ([]row, error)) func(context.Context) ([]row, error) {
	return func(ctx context.Context) (_ []row, err error) {
		m := newMeter()
		stack, err := local.Start(ctx, local.Options{
			NoSweeper: true, GuardDuty: true, RateScale: 1000, AllowLocalWebhooks: true, ChangeAWS: m.attach, WrapHandler: m.wrap,
			ChangeSettings: change,
		})
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, stack.Close()) }()
		api, err := client.New(stack.BaseURL, stack.LiveKey)
		if err != nil {
			return nil, err
		}
		return measure(ctx, meteredStack{stack, api, m})
	}
}

// reading waits for the stack's work to end, and returns what was used since the last reading.
func (s meteredStack) reading(ctx context.Context) (used bill, itemsRead int, err error) {
	if err := s.Idle(ctx); err != nil {
		return nil, 0, err
	}
	return s.meter.take()
}
