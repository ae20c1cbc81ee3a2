package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// TestSignIn is optional.
type TestSignIn struct {
	TimeZone string           `json:"time_zone,omitempty" doc:"Decides the day in date fields. UTC if absent." example:"Europe/Berlin"`
	Fields   []signing.MarkIn `json:"fields,omitempty" maxItems:"500" doc:"Values of your choice. Required fields that are left out get a sample."`
}

// TestDeclineIn is optional.
type TestDeclineIn struct {
	Reason string `json:"reason,omitempty" doc:"At most 1,000 characters." example:"The price is wrong."`
}

// CodeOut is a signer's one-time code.
type CodeOut struct {
	Code      string `json:"code" example:"204817"`
	ExpiresAt string `json:"expires_at" format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
}

func testOperations() []operation {
	helper := func(a about) about {
		a.statuses, a.refusals = []int{http.StatusOK}, []problem.Code{problem.Forbidden, problem.Conflict}
		return a
	}
	return []operation{
		define(helper(about{
			name: "test-sign", summary: "Sign or approve as a signer", needs: access.ActAsSigner,
			description: "For test keys, and a signer on turn. It needs no link and no code; rules, seal and webhooks are the real ones.",
		}), testSign, showSigner),
		define(helper(about{
			name: "test-decline", summary: "Decline as a signer", needs: access.ActAsSigner, description: "For test keys, and a signer on turn.",
		}), testDecline, showSigner),
		define(helper(about{
			name: "test-expire", summary: "End a signer's deadline now", needs: access.ActAsSigner, description: "For test keys, and a signer on turn.",
		}), testExpire, showSigner),
		define(helper(about{
			name: "test-code", summary: "Read a signer's one-time code", needs: access.ReadCodes,
			description: "For test keys, since test mode sends no mail. If the signer has no code that can be entered, this makes one.",
		}), testCode, showCode),
	}
}

func testSign(c *call, in TestSignIn) (*document.Document, error) {
	marks, err := signing.Marks(in.Fields)
	if err != nil {
		return nil, err
	}
	return c.TestMode.Sign(c.ctx, c.by, c.documentID(), c.signerID(), signing.Entry{Language: c.language(), TimeZone: in.TimeZone, Marks: marks})
}

func testDecline(c *call, in TestDeclineIn) (*document.Document, error) {
	return c.TestMode.Decline(c.ctx, c.by, c.documentID(), c.signerID(), in.Reason)
}

func testExpire(c *call, _ nothing) (*document.Document, error) {
	return c.TestMode.Expire(c.ctx, c.by, c.documentID(), c.signerID())
}

func testCode(c *call, _ nothing) (*document.Document, error) {
	return c.TestMode.EnsureCode(c.ctx, c.by, c.documentID(), c.signerID())
}

func showCode(c *call, d *document.Document, _ *reply) (CodeOut, error) {
	signer, err := d.Signer(c.signerID())
	if err != nil {
		return CodeOut{}, err
	}
	code, err := c.TestMode.Code(c.ctx, c.by, d, signer)
	return CodeOut{Code: code, ExpiresAt: timestamp(signer.Code.ExpiresAt())}, err
}
