package main

import (
	"context"
	"fmt"
	"os"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/topology"
)

const (
	templateBytes  = 5_000_000
	templateRounds = 7
)

var contractRoles = []string{"Buyer", "Seller"}

// sendCosts holds what each round took to make a document pending.
type sendCosts struct {
	usd, calls, milliseconds []float64
	last                     bill
}

// templateSend takes turns between a template and create-and-send of the file that it was made from.
func templateSend(ctx context.Context, s meteredStack) ([]row, error) {
	// These start only once a document is pending, and do the same however it came about.
	s.meter.leaveOut(topology.WorkflowWake, topology.WorkflowStep, topology.Mail, topology.Webhook, topology.SearchIndex)
	source, err := s.sendFile(ctx)
	if err == nil {
		err = s.Idle(ctx)
	}
	if err != nil {
		return nil, err
	}
	template, err := s.api.CreateTemplate(ctx, client.TemplateInput{DocumentID: source, Name: "Contract", Roles: contractRoles})
	if err != nil {
		return nil, err
	}
	fromTemplate := func(ctx context.Context) (string, error) { return s.sendTemplate(ctx, template.ID) }
	var ours, reference sendCosts
	for range 1 + templateRounds {
		if err := ours.add(ctx, s, fromTemplate); err != nil {
			return nil, err
		}
		if err := reference.add(ctx, s, s.sendFile); err != nil {
			return nil, err
		}
	}
	if err := ours.last.print(os.Stdout, "Pending, from a template"); err != nil {
		return nil, err
	}
	// The first round warms the functions.
	return []row{
		{"template_send", median(ours.usd[1:]), median(reference.usd[1:]), "USD"},
		{"template_send_calls", median(ours.calls[1:]), median(reference.calls[1:]), "calls"},
		{"template_send_time", median(ours.milliseconds[1:]), median(reference.milliseconds[1:]), "ms"},
	}, reference.last.print(os.Stdout, "Pending, from a file")
}

func (c *sendCosts) add(ctx context.Context, s meteredStack, send func(context.Context) (id string, err error)) error {
	if _, _, err := s.reading(ctx); err != nil {
		return err
	}
	s.meter.takeWork()
	id, err := send(ctx)
	if err != nil {
		return err
	}
	if c.last, _, err = s.reading(ctx); err != nil {
		return err
	}
	delete(c.last, tableStorage) // rent, and neither a call nor time
	done := s.meter.takeWork()
	c.usd, c.calls = append(c.usd, c.last.total()), append(c.calls, float64(done.calls))
	c.milliseconds = append(c.milliseconds, milliseconds(done.took))
	sent, err := s.api.Document(ctx, id)
	if err == nil && sent.Status != client.Pending {
		return fmt.Errorf("the document is %s, and not pending", sent.Status)
	}
	return err
}

func (s meteredStack) sendFile(ctx context.Context) (id string, err error) {
	j := &journey{meteredStack: s, size: templateBytes}
	if err := j.send(ctx); err != nil {
		return "", err
	}
	return j.id, j.passScan(ctx)
}

func (s meteredStack) sendTemplate(ctx context.Context, templateID string) (id string, err error) {
	var in client.TemplateSendInput
	for i, address := range contractSigners {
		in.Signers = append(in.Signers, client.TemplateSigner{Role: contractRoles[i], Email: address, Name: fmt.Sprint("Signer ", i+1)})
	}
	sent, err := s.api.SendTemplate(ctx, templateID, in)
	return sent.ID, err
}
