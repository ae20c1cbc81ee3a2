package clients

import (
	"errors"
	"strings"
	"testing"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
)

func TestGoClientSendsAndFollowsBatches(t *testing.T) {
	t.Parallel()
	ctx, owner := t.Context(), rig.Shared(t).NewAccount().Live
	api, err := client.New(owner.Stack.BaseURL, owner.Key)
	rig.Must(t, err)
	template, guest := owner.Template("Waiver", []string{"Guest"}), rig.Address("guest")
	if _, err := api.CreateBatch(ctx, template.ID, []client.TemplateSendInput{{Signers: []client.TemplateSigner{{Email: "nobody"}}}}); !errors.Is(err, client.ValidationError) {
		t.Errorf("a bad address gives %v", err)
	}
	batch, err := api.CreateBatchFromCSV(ctx, template.ID, []byte("email\n"+guest+"\n"))
	rig.Must(t, err)
	rig.Eventually(t, "the batch is done", func() bool {
		batch, err = api.Batch(ctx, batch.ID)
		rig.Must(t, err)
		return batch.Done()
	})
	if batch.Sent != 1 || batch.Rows[0].Row != 2 {
		t.Errorf("the batch is %+v", batch)
	}
	if stopped, err := api.StopBatch(ctx, batch.ID); err != nil || stopped.Status != client.BatchCompleted {
		t.Errorf("stopping it afterwards gives %+v, %v", stopped, err)
	}
	if all, next, err := api.Batches(ctx, 5, ""); err != nil || len(all) != 1 || next != "" {
		t.Errorf("the batches are %+v with cursor %q, %v", all, next, err)
	}
	if results, err := api.BatchResults(ctx, batch.ID); err != nil || !strings.Contains(string(results), batch.Rows[0].DocumentID+",pending,,"+guest) {
		t.Errorf("the results are %q, %v", results, err)
	}
}
