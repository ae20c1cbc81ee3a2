package main

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/pdf"
)

// handOver prints the links that exist now, and says how the rest goes on without this command.
func (s *sending) handOver(ctx context.Context, d client.Document) error {
	onTurn := d.OnTurn()
	for _, signer := range onTurn {
		if err := s.printLink(ctx, d, signer); err != nil {
			return err
		}
	}
	switch {
	case len(d.Signers) == len(onTurn):
	case d.Mode == client.Test:
		s.say("Test mode sends no mail, so the other signers get no link. With --wait, each link is printed in turn.")
	default:
		s.say("The other signers are invited by mail, each when the one before has signed.")
	}
	s.mentionInbox(d)
	s.say("When all have signed, the sealed PDF is at %s (with your API key). --wait saves it for you.", s.sealedURL())
	return nil
}

// followToSeal prints each link as the turn passes, and saves the sealed PDF.
func (s *sending) followToSeal(ctx context.Context, sent client.Document, destination sealedDestination) error {
	s.mentionInbox(sent)
	linked, signed := map[string]bool{}, map[string]bool{}
	latest, err := s.api.Wait(ctx, sent.ID, func(d client.Document) (bool, error) {
		s.outage = false
		for _, signer := range d.Signers {
			if signer.Status == client.SignerSigned && !signed[signer.ID] {
				signed[signer.ID] = true
				s.say("%s has signed.", signerName(signer))
			}
		}
		for _, signer := range d.OnTurn() {
			if linked[signer.ID] {
				continue
			}
			if err := s.printLink(ctx, d, signer); err != nil {
				return false, err
			}
			linked[signer.ID] = true
			s.say("Waiting for the signature")
		}
		return d.Status != client.Pending, nil
	})
	if latest.ID != "" {
		s.outcome.Document = latest
	}
	if err != nil {
		return err
	}

	s.say("Sealing")
	sealed, err := s.api.WaitSealed(ctx, sent.ID)
	if err != nil {
		return err
	}
	path, err := destination.save(sealed)
	if err != nil {
		return fmt.Errorf("save the sealed PDF: %w. It is still at %s (with your API key)", err, s.sealedURL())
	}
	s.noteSaved(path)
	if !sent.Certificate || holdsCertificate(sealed) {
		return nil
	}
	return s.saveCertificate(ctx, path)
}

// holdsCertificate is false for a file with an earlier signature, which further pages would break.
func holdsCertificate(sealed []byte) bool {
	verdict, err := pdf.VerifySeal(sealed, x509.NewCertPool())
	return err == nil && verdict.Record != nil && verdict.Record.Certificate.First > 0
}

// saveCertificate puts the certificate of completion beside the sealed PDF.
func (s *sending) saveCertificate(ctx context.Context, sealedPath string) error {
	certificate, err := s.api.Certificate(ctx, s.documentID)
	if err != nil {
		return fmt.Errorf("fetch the certificate of completion: %w", err)
	}
	name := strings.TrimSuffix(strings.TrimSuffix(sealedPath, ".pdf"), "-sealed") + "-certificate.pdf"
	path, err := sealedDestination{path: name}.save(certificate)
	if err != nil {
		return fmt.Errorf("save the certificate of completion: %w", err)
	}
	s.say("The certificate of completion is a second file, since further pages would break the PDF's earlier signature.")
	s.noteSaved(path)
	return nil
}

func (s *sending) printLink(ctx context.Context, d client.Document, signer client.Signer) error {
	link, err := s.api.CurrentLink(ctx, d.ID, signer.ID)
	switch {
	case errors.Is(err, client.Conflict):
		return nil // The signer has used the mailed link in the meantime.
	case errors.Is(err, client.InsufficientScope) && d.Mode == client.Live:
		s.say("%s is invited by mail. Printing the link takes a key with the scope signers:link.", signerName(signer))
		return nil
	case err != nil:
		return fmt.Errorf("document %s is sent, but fetching a signing link failed: %w", d.ID, err)
	}
	place := 1 + slices.IndexFunc(d.Signers, func(other client.Signer) bool { return other.ID == signer.ID })
	fmt.Fprintf(s.results, "\nSigning link for %s (%d of %d):\n  %s\n\n", signerName(signer), place, len(d.Signers), link.URL)
	s.outcome.Links = append(s.outcome.Links, signingLink{signer.ID, signer.Email, link.URL})
	return nil
}

func (s *sending) noteSaved(path string) {
	fmt.Fprintf(s.results, "Saved %s\n", path)
	s.outcome.Saved = append(s.outcome.Saved, path)
}

func (s *sending) mentionInbox(d client.Document) {
	if s.local && d.Mode == client.Live {
		s.say("The local stack keeps all mail at %s/_dev/mail", s.api.BaseURL())
	}
}

func (s *sending) sealedURL() string {
	return fmt.Sprintf("%s/api/v1/documents/%s/download/sealed", s.api.BaseURL(), s.documentID)
}

func signerName(signer client.Signer) string {
	if signer.Name == "" {
		return signer.Email
	}
	return fmt.Sprintf("%s <%s>", signer.Name, signer.Email)
}

// interruption gives the exit status that shells use for Ctrl-C.
type interruption struct{ error }

func (interruption) ExitCode() int { return 130 }

// explain rewrites the errors that end a run in ordinary use, to say what became of the document.
func (s *sending) explain(ctx context.Context, err error) error {
	stop, stopped := errors.AsType[*client.StoppedError](err)
	_, unreachable := errors.AsType[*client.NetworkError](err)
	switch {
	case err == nil:
		return nil
	case s.unanswered && (unreachable || ctx.Err() != nil):
		err = fmt.Errorf("no answer came, so it may have been sent. Run the same command again to find out: it sends nothing twice (%w)", err)
		if ctx.Err() != nil {
			return interruption{err}
		}
		return err
	case ctx.Err() != nil && s.documentID == "":
		return interruption{errors.New("interrupted: nothing was sent")}
	case ctx.Err() != nil:
		return interruption{fmt.Errorf("interrupted, but the document was not withdrawn: "+
			"when all have signed, the sealed PDF is at %s (with your API key)", s.sealedURL())}
	case stopped:
		return explainStop(stop)
	case unreachable && s.local:
		return fmt.Errorf("%w. Is `paraph dev` still running?", err)
	case errors.Is(err, client.Unauthenticated):
		return fmt.Errorf("%s does not accept the API key: %w", s.api.BaseURL(), err)
	case client.Classify(err) == client.CreateNewDocument:
		return fmt.Errorf("nobody was invited: %w", err)
	}
	return err
}

func explainStop(stop *client.StoppedError) error {
	d := stop.Document
	switch {
	case d.Status == client.Failed:
		return fmt.Errorf("nobody was invited: %s (%s)", cmp.Or(d.FailureDetail, "the document failed"), string(d.FailureCode))
	case stop.Signer == nil:
		return stop
	case stop.Signer.Status == client.SignerDeclined:
		return fmt.Errorf("%s declined to sign, so there will be no sealed PDF", signerName(*stop.Signer))
	}
	deadline := stop.Signer.ExpiresAt.Local().Format(time.DateOnly + " 15:04 MST")
	return fmt.Errorf("%s did not sign by the deadline, %s, so there will be no sealed PDF unless you reopen it in the dashboard", signerName(*stop.Signer), deadline)
}
