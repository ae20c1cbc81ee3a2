package client

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Code is the stable name of an error. Test for one with errors.Is(err, client.NotFound).
type Code string

func (c Code) Error() string { return string(c) }

// The codes of version 1. The service may add others.
const (
	BadRequest             Code = "bad_request"
	ValidationError        Code = "validation_error"
	Unauthenticated        Code = "unauthenticated"
	PlanRequired           Code = "plan_required"
	InsufficientScope      Code = "insufficient_scope"
	Forbidden              Code = "forbidden"
	NotFound               Code = "not_found"
	MethodNotAllowed       Code = "method_not_allowed"
	Conflict               Code = "conflict"
	NotReady               Code = "not_ready"
	ScanInfected           Code = "scan_infected"
	ScanFailed             Code = "scan_failed"
	ConversionFailed       Code = "conversion_failed"
	PDFUnusable            Code = "pdf_unusable"
	FieldOutsideDocument   Code = "field_outside_document"
	AnchorNotFound         Code = "anchor_not_found"
	AnchorScanFailed       Code = "anchor_scan_failed"
	QuotaExceeded          Code = "quota_exceeded"
	PayloadTooLarge        Code = "payload_too_large"
	RateLimited            Code = "rate_limited"
	IdempotencyKeyRequired Code = "idempotency_key_required"
	IdempotencyKeyInvalid  Code = "idempotency_key_invalid"
	IdempotencyKeyReused   Code = "idempotency_key_reused"
	IdempotencyKeyInUse    Code = "idempotency_key_in_use"
	WebhookURLRejected     Code = "webhook_url_rejected"
	LinkExpired            Code = "link_expired"
	DocumentCancelled      Code = "document_cancelled"
	CodeRequired           Code = "code_required"
	CodeWrong              Code = "code_wrong"
	CodeExpired            Code = "code_expired"
	TestModeUnavailable    Code = "test_mode_unavailable"
	SealUnavailable        Code = "seal_unavailable"
	InternalError          Code = "internal_error"
)

// Error is a refusal by the API. One that came from a proxy in front of it has no Code.
type Error struct {
	Status int    `json:"status"`
	Code   Code   `json:"code"`
	Type   string `json:"type"`
	Title  string `json:"title"`
	// Detail is for people. It may change at any time.
	Detail     string      `json:"detail"`
	Instance   string      `json:"instance"`
	Violations []Violation `json:"errors"`
	// RetryAfter is zero unless the answer asked for a pause.
	RetryAfter time.Duration `json:"-"`
}

// Violation is one fault in a request that was refused with [ValidationError].
type Violation struct {
	// Location leads to the value, by member names and array indexes.
	Location []any  `json:"loc"`
	Message  string `json:"msg"`
	Type     string `json:"type"`
}

func (v Violation) String() string {
	steps := make([]string, len(v.Location))
	for i, step := range v.Location {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".") + ": " + v.Message
}

func (e *Error) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, string(e.Code)))
	text := fmt.Sprintf("%s (%s)", cmp.Or(e.Detail, http.StatusText(e.Status)), status)
	for _, violation := range e.Violations {
		if described := violation.String(); !strings.Contains(e.Detail, described) {
			text += "; " + described
		}
	}
	return text
}

// Is matches the error's [Code].
func (e *Error) Is(target error) bool { return target == error(e.Code) }

// StorageError is a refusal by the storage behind a pre-signed URL. Its Code is the storage's, such as AccessDenied.
type StorageError struct {
	Status  int    `xml:"-"`
	Code    string `xml:"Code"`
	Message string `xml:"Message"`
}

func (e *StorageError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, e.Code))
	return fmt.Sprintf("the storage answered: %s (%s)", cmp.Or(e.Message, http.StatusText(e.Status)), status)
}

// NetworkError means that no complete answer arrived. The request may have been carried out.
type NetworkError struct {
	Host string
	Err  error
}

func (e *NetworkError) Error() string { return fmt.Sprintf("no answer from %s: %v", e.Host, e.Err) }
func (e *NetworkError) Unwrap() error { return e.Err }

func apiError(answer *http.Response, body []byte) error {
	refusal := &Error{}
	_ = json.Unmarshal(body, refusal) // A proxy answers in HTML: the status is then all there is.
	refusal.Status = answer.StatusCode
	refusal.RetryAfter = parseRetryAfter(answer.Header)
	return refusal
}

func storageError(answer *http.Response, body []byte) error {
	refusal := &StorageError{Status: answer.StatusCode}
	_ = xml.Unmarshal(body, refusal) // As in apiError.
	return refusal
}

func parseRetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	// A proxy may give a date.
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// Class is what a caller should do about an error.
type Class string

const (
	// Unclassified is every error that is not the outcome of a request, such as a cancelled context.
	Unclassified Class = "unclassified"
	// RetryWithBackoff passes by itself. The client has already retried as its [RetryPolicy] allows.
	RetryWithBackoff Class = "retry with backoff"
	// RetryLater means that the document is still being prepared.
	RetryLater Class = "retry later"
	// FixConfiguration calls for another key, plan or address.
	FixConfiguration Class = "fix configuration"
	// FixInput calls for another request.
	FixInput Class = "fix input"
	// ReloadState means that the resource is not in the state that the caller thought.
	ReloadState Class = "reload state"
	// CreateNewDocument means that this document can never be sent.
	CreateNewDocument Class = "create a new document"
)

// Classify returns the class of an error from this package. A code that it does not know is classed by its status.
func Classify(err error) Class {
	if refusal, ok := errors.AsType[*Error](err); ok {
		switch refusal.Code {
		case IdempotencyKeyInUse:
			return RetryWithBackoff
		case NotReady:
			return RetryLater
		case ScanInfected, ScanFailed, ConversionFailed, PDFUnusable, FieldOutsideDocument:
			return CreateNewDocument
		}
		return classOfStatus(refusal.Status)
	}
	if refusal, ok := errors.AsType[*StorageError](err); ok {
		if refusal.Code == "RequestTimeout" { // S3 sends it with status 400.
			return RetryWithBackoff
		}
		return classOfStatus(refusal.Status)
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return FixConfiguration
	}
	if _, ok := errors.AsType[*NetworkError](err); ok {
		return RetryWithBackoff
	}
	return Unclassified
}

func classOfStatus(status int) Class {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests:
		return RetryWithBackoff
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden:
		return FixConfiguration
	case http.StatusNotFound, http.StatusConflict, http.StatusGone:
		return ReloadState
	}
	switch status / 100 {
	case 5:
		return RetryWithBackoff
	case 4:
		return FixInput
	}
	return FixConfiguration
}
