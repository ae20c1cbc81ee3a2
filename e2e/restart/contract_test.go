//go:build unix

package restart

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/local/devenv"
	"github.com/paraph/paraph/internal/local/inbox"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

var errNotYet = errors.New("not yet")

// contract is one document on its way. It has what the stack has acknowledged, and no step is taken again after that.
type contract struct {
	number int
	// done counts the acknowledged steps.
	done   int
	target client.UploadTarget
	signed int
	sealed []byte
}

// session reaches one run of the stack, whose ports may be new.
type session struct {
	*client.Client
	gateway string
	// inbox is what watchInbox saw last.
	inbox *atomic.Pointer[[]inbox.Message]
}

func (d *dev) session() (session, error) {
	api, err := client.New(d.env[devenv.BaseURL], d.env[devenv.LiveKey])
	s := session{api, d.env[devenv.AWSEndpoint], new(atomic.Pointer[[]inbox.Message])}
	s.inbox.Store(new([]inbox.Message))
	return s, err
}

// watchInbox reads the inbox for all clients until ctx ends, and more seldom as that takes longer.
func (s session) watchInbox(ctx context.Context) {
	for ctx.Err() == nil {
		start := time.Now()
		if all, err := mails(ctx, s.BaseURL()); err == nil {
			s.inbox.Store(&all)
		}
		time.Sleep(20*time.Millisecond + time.Since(start))
	}
}

var steps = []func(*contract, context.Context, session) error{
	(*contract).create, (*contract).upload, (*contract).complete, (*contract).sign, (*contract).sign, (*contract).download, (*contract).hear,
}

func (c *contract) finished() bool { return c.done == len(steps) }

func (c *contract) signer(i int) string { return fmt.Sprintf("signer%d.%d@example.com", i, c.number) }

// create makes another document if the answer to the first attempt was lost.
func (c *contract) create(ctx context.Context, s session) error {
	in := client.CreateAndSendInput{File: client.File{Filename: "contract.pdf"}}
	for i := range 2 {
		box := client.Box{Page: 1, X: 72, Y: float64(200 + 100*i), Width: 180, Height: 50}
		in.Signers = append(in.Signers, client.SignerInput{Email: c.signer(i), Name: "A Signer", Fields: []client.FieldInput{{Type: "signature", Box: box}}})
	}
	created, err := s.CreateAndSend(ctx, in)
	c.target = created.UploadTarget
	return err
}

func (c *contract) upload(ctx context.Context, s session) error {
	address, err := url.Parse(c.target.URL)
	if err != nil {
		return err
	}
	c.target.URL = s.gateway + address.RequestURI()
	return s.Upload(ctx, c.target, pdftest.Numbered(1).Bytes())
}

func (c *contract) complete(ctx context.Context, s session) error {
	d, err := s.Document(ctx, c.target.DocumentID)
	if err == nil && d.Status == client.Draft {
		_, err = s.Complete(ctx, d.ID)
	}
	return err
}

func (c *contract) sign(ctx context.Context, s session) error {
	d, err := s.Document(ctx, c.target.DocumentID)
	if err != nil {
		return err
	}
	// An attempt whose answer was lost may have counted.
	if d.Signers[c.signed].Status != client.SignerSigned {
		path := invitation(*s.inbox.Load(), c.signer(c.signed))
		if path == "" {
			return errNotYet
		}
		if err := sign(ctx, s.BaseURL()+path); err != nil {
			return err
		}
	}
	c.signed++
	return nil
}

func (c *contract) download(ctx context.Context, s session) error {
	sealed, err := s.DownloadSealed(ctx, c.target.DocumentID)
	if errors.Is(err, client.NotFound) {
		return errNotYet
	}
	if err == nil {
		c.sealed = sealed
	}
	return err
}

// hear waits for the mail that brings each signer the sealed file.
func (c *contract) hear(_ context.Context, s session) error {
	for i := range 2 {
		if !slices.ContainsFunc(*s.inbox.Load(), func(m inbox.Message) bool { return m.To == c.signer(i) && len(m.Attachments) > 0 }) {
			return errNotYet
		}
	}
	return nil
}

// check reports whatever was acknowledged and is no longer so.
func (c *contract) check(ctx context.Context, s session) error {
	if c.done == 0 {
		return nil
	}
	d, err := s.Document(ctx, c.target.DocumentID)
	if err != nil {
		return err
	}
	for _, signer := range d.Signers[:c.signed] {
		if signer.Status != client.SignerSigned {
			return fmt.Errorf("the signature of %s has vanished", signer.Email)
		}
	}
	if c.sealed == nil {
		return nil
	}
	sealed, err := s.DownloadSealed(ctx, d.ID)
	if err == nil && !bytes.Equal(sealed, c.sealed) {
		return errors.New("the sealed file has changed")
	}
	return err
}
