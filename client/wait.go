package client

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"
)

const firstPollInterval = 150 * time.Millisecond

// ErrIntegrity means that the file which arrived is not the one that was sealed. Another call fetches it anew.
var ErrIntegrity = errors.New("the sealed PDF that arrived does not have the SHA-256 in the audit trail")

// StoppedError means that a document will not be sealed: it failed, was cancelled or was archived unsigned,
// or a signer declined or ran out of time. After the last of these, [Client.Reopen] lets it go on.
type StoppedError struct {
	Document Document
	// Signer is the one who declined or ran out of time, and otherwise nil.
	Signer *Signer
}

// Error names no signer, so that it can be logged.
func (e *StoppedError) Error() string {
	switch e.Document.Status {
	case Cancelled:
		return "the document was cancelled"
	case Draft:
		return "the draft's file cannot be used: " + e.Document.FailureDetail
	case Failed:
		return fmt.Sprintf("the document failed: %s (%s)", cmp.Or(e.Document.FailureDetail, "no detail"), string(e.Document.FailureCode))
	case Declined:
		return "a signer declined the document"
	case Archived:
		return "the document was archived without a seal"
	}
	return "a signer's deadline has passed"
}

// Is matches the failure's [Code].
func (e *StoppedError) Is(target error) bool { return target == error(e.Document.FailureCode) }

// hasFailed also holds for a draft whose file proved unusable before anyone asked to send it.
func hasFailed(d Document) bool {
	return d.Status == Failed || (d.Status == Draft && d.FailureDetail != "")
}

func stopped(d Document) error {
	if d.Status == Cancelled {
		return &StoppedError{Document: d}
	}
	for _, signer := range d.Signers {
		if signer.Status == SignerDeclined || signer.Status == SignerExpired {
			return &StoppedError{Document: d, Signer: &signer}
		}
	}
	unsigned := slices.ContainsFunc(d.Signers, func(s Signer) bool { return s.Status != SignerSigned })
	if hasFailed(d) || d.Status == Declined || (d.Status == Archived && unsigned) {
		return &StoppedError{Document: d}
	}
	return nil
}

// Wait polls a document until done returns true or an error, the document stops (a [*StoppedError]), or ctx ends.
// Like all waits, it outlasts an outage of the service: an error of the class [RetryWithBackoff], from done too, does not end it.
func (c *Client) Wait(ctx context.Context, id string, done func(Document) (bool, error)) (Document, error) {
	var document Document
	err := c.poll(ctx, func() (bool, error) {
		current, err := c.Document(ctx, id)
		if err != nil {
			return false, err
		}
		document = current
		if err := stopped(document); err != nil {
			return false, err
		}
		return done(document)
	})
	return document, err
}

// WaitReady waits until a completed upload is scanned and converted, and returns the working file.
func (c *Client) WaitReady(ctx context.Context, id string) (pdf []byte, err error) {
	err = c.poll(ctx, func() (bool, error) {
		pdf, err = c.Download(ctx, id)
		if errors.Is(err, NotReady) {
			return false, nil
		}
		return err == nil, err
	})
	return pdf, err
}

// WaitSent returns a document once it has been sent, whatever has become of it since. If it failed, the error is a [*StoppedError].
func (c *Client) WaitSent(ctx context.Context, id string) (Document, error) {
	document, err := c.Wait(ctx, id, func(d Document) (bool, error) { return d.Status != Draft, nil })
	if _, isStopped := errors.AsType[*StoppedError](err); isStopped && !hasFailed(document) {
		return document, nil
	}
	return document, err
}

// WaitSealed waits until everyone has signed and the seal is made, and returns the sealed PDF.
// If that differs from [Client.SealedSHA256], the error is [ErrIntegrity].
func (c *Client) WaitSealed(ctx context.Context, id string) (pdf []byte, err error) {
	var hash string
	_, err = c.Wait(ctx, id, func(d Document) (bool, error) {
		if d.Status != Signed && d.Status != Archived {
			return false, nil
		}
		if hash, err = c.SealedSHA256(ctx, id); err != nil || (hash == "" && d.Status == Signed) {
			return false, err
		}
		pdf, err = c.DownloadSealed(ctx, id)
		// Here this code can mean that the stored file failed its integrity check, which no wait repairs.
		if errors.Is(err, InternalError) {
			return false, finalError{err}
		}
		return err == nil, err
	})
	if err != nil {
		return nil, err
	}
	if fmt.Sprintf("%x", sha256.Sum256(pdf)) != hash {
		return nil, ErrIntegrity
	}
	return pdf, nil
}

// finalError ends a poll whatever its class.
type finalError struct{ error }

func (c *Client) poll(ctx context.Context, look func() (done bool, err error)) error {
	for pause := min(firstPollInterval, c.PollInterval); ; pause = min(pause*5/4, c.PollInterval) {
		done, err := look()
		if final, ok := errors.AsType[finalError](err); ok {
			return final.error
		}
		if err == nil && done {
			return nil
		}
		if err != nil && Classify(err) != RetryWithBackoff {
			return err
		}
		if err := sleep(ctx, max(pause, retryAfter(err))); err != nil {
			return err
		}
	}
}
