package store

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go/middleware"
	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/local/awstest"
)

func TestALoginLinkIsSpentOnlyByAnotherLogin(t *testing.T) {
	settings, cfg := awstest.Stack(t)
	throttled := false
	throttleOnce := middleware.InitializeMiddlewareFunc("throttle once", func(
		ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
	) (middleware.InitializeOutput, middleware.Metadata, error) {
		if _, is := in.Parameters.(*dynamodb.TransactWriteItemsInput); !is || throttled {
			return next.HandleInitialize(ctx, in)
		}
		throttled = true
		refusal := &types.TransactionCanceledException{CancellationReasons: []types.CancellationReason{{Code: new("ThrottlingError")}}}
		return middleware.InitializeOutput{}, middleware.Metadata{}, refusal
	})
	cfg.APIOptions = []func(*middleware.Stack) error{func(s *middleware.Stack) error { return s.Initialize.Add(throttleOnce, middleware.Before) }}
	s, pass := New(cfg, settings.Table, nil, time.Now, 1), Pass{AccountID: uuid.NewString(), ExpiresAt: time.Now().Add(time.Hour)}
	link, session := uuid.NewString(), uuid.NewString()
	if err := s.CreateLogin(t.Context(), link, pass); err != nil {
		t.Fatal(err)
	}

	for _, attempt := range []string{"throttled", "repeated"} {
		if err := s.ExchangeLogin(t.Context(), link, pass, session, pass); err != nil {
			t.Errorf("a %s exchange failed: %v", attempt, err)
		}
	}
	if _, err := s.Session(t.Context(), session); err != nil {
		t.Errorf("there is no session: %v", err)
	}
	if err := s.ExchangeLogin(t.Context(), link, pass, uuid.NewString(), pass); !errors.Is(err, ErrNotFound) {
		t.Errorf("a second login with the link gave %v", err)
	}
}
