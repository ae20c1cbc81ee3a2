package api

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/trigger/jsonin"
)

// This goes round the early check in serve, and the services have no stores, so only a use case's own check can refuse.
func TestEachUseCaseAsksForTheScopesThatItsOperationStates(t *testing.T) {
	schemas := jsonin.NewRegistry()
	for _, group := range groups() {
		for _, op := range group.operations {
			var body []byte
			if op.in != reflect.TypeFor[nothing]() {
				var err error
				if body, err = json.Marshal(example(schemas, schemas.Schema(op.in, true, ""), true)); err != nil {
					t.Fatal(err)
				}
			}
			for _, lacking := range op.needs.Scopes {
				others := slices.DeleteFunc(account.Scopes(account.Live), func(s account.Scope) bool { return s == lacking })
				by := access.WithKey(&account.Account{}, &account.Key{Mode: account.Test, Scopes: others}, access.Origin{})
				c := &call{Services: Services{Batches: &batches.Service{}}, ctx: t.Context(), request: httptest.NewRequest(http.MethodGet, "/", nil), by: by, body: body}
				if _, err := op.do(c); !problem.Is(err, problem.InsufficientScope) {
					t.Errorf("%s without %s: %v", op.name, lacking, err)
				}
			}
		}
	}
}
