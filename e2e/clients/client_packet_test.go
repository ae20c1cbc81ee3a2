package clients

import (
	"bytes"
	"slices"
	"testing"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestGoClientSendsAPacketAndReadsWhatWasEntered(t *testing.T) {
	t.Parallel()
	stack, ctx := rig.Shared(t), t.Context()
	api, err := client.New(stack.BaseURL, stack.NewAccount().Test.Key)
	rig.Must(t, err)
	city := pdftest.Field{Name: "city", Value: "Oldtown", Rect: [4]float64{200, 700, 400, 720}}
	fillable := pdftest.Document{Pages: []pdftest.Page{{Fields: []pdftest.Field{city}}}}.Bytes()

	draft, err := api.CreateDraft(ctx, client.DraftInput{File: client.File{Filename: "a.pdf"}, MoreFiles: []client.File{{Filename: "b.pdf"}}})
	rig.Must(t, err)
	rig.Must(t, api.UploadAll(ctx, draft.UploadTarget, pdftest.Simple(2), fillable))
	_, err = api.Complete(ctx, draft.ID)
	rig.Must(t, err)
	_, err = api.WaitReady(ctx, draft.ID)
	rig.Must(t, err)
	if form, err := api.Form(ctx, draft.ID); err != nil || len(form) != 1 || form[0].Name != "city" || form[0].Value != "Oldtown" {
		t.Errorf("the form is %+v, %v", form, err)
	}

	in := client.CreateAndSendInput{Signers: []client.SignerInput{{
		Email: rig.Address("signer"), Fields: []client.FieldInput{{Type: client.Attachment, Name: "passport", File: 2, Box: clientBox}},
	}}}
	in.Form = &client.Form{Signer: 1}
	sent, err := api.SendFiles(ctx, in, []client.FileContent{
		{File: client.File{Filename: "a.pdf"}, Content: pdftest.Simple(2)}, {File: client.File{Filename: "b.pdf"}, Content: fillable},
	})
	rig.Must(t, err)
	sent, err = api.WaitSent(ctx, sent.ID)
	if err != nil || len(sent.Files) != 2 || sent.Files[1].FirstPage != 3 {
		t.Fatalf("the sent document is %+v, %v", sent, err)
	}
	_, err = api.TestSign(ctx, sent.ID, sent.Signers[0].ID, client.TestSignInput{})
	rig.Must(t, err)
	values, err := api.Values(ctx, sent.ID)
	passport := slices.IndexFunc(values, func(v client.Value) bool { return v.Name == "passport" })
	if err != nil || passport < 0 || !slices.ContainsFunc(values, func(v client.Value) bool { return v.Name == "city" && v.Value == "Oldtown" }) {
		t.Fatalf("the values are %+v, %v", values, err)
	}
	if file, err := api.Attachment(ctx, sent.ID, values[passport].FieldID); err != nil || !bytes.HasPrefix(file, []byte("\x89PNG")) {
		t.Errorf("the attachment is %.8q, %v", file, err)
	}
}
