package client

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// SignatureTolerance is how far a signature's time may be from the receiver's clock, either way.
	SignatureTolerance = 5 * time.Minute
	// MaxEventBytes is the most that [VerifyWebhook] reads of a body. An event has a few hundred.
	MaxEventBytes = 64 << 10
)

// The reasons for which a delivery is not accepted.
var (
	ErrNoSecret       = errors.New("the webhook secret is empty")
	ErrNoSignature    = errors.New("the signature header is missing or malformed")
	ErrBadSignature   = errors.New("the signature does not match the body and the secret")
	ErrStaleSignature = errors.New("the signature's time is more than 5 minutes from this machine's clock")
	ErrEventTooLarge  = errors.New("the body is too large to be an event")
)

// VerifyWebhook reads a delivery's body and returns its event, if it was signed with the endpoint's secret within
// [SignatureTolerance]. It finds the signature header under any prefix, not only as Svc-Signature.
func VerifyWebhook(r *http.Request, secret string) (Event, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, MaxEventBytes+1))
	if err != nil {
		return Event{}, fmt.Errorf("read the delivery: %w", err)
	}
	if len(body) > MaxEventBytes {
		return Event{}, ErrEventTooLarge
	}
	// The prefix is the operator's choice. A signature that a proxy added does no harm, since it cannot match.
	refusal := ErrNoSignature
	for name, values := range r.Header {
		if !strings.HasSuffix(name, "-Signature") {
			continue
		}
		event, err := VerifyEvent(body, strings.Join(values, ","), secret, time.Now())
		if errors.Is(err, ErrBadSignature) {
			refusal = err
		} else if !errors.Is(err, ErrNoSignature) {
			return event, err
		}
	}
	return Event{}, refusal
}

// VerifyEvent is [VerifyWebhook] for a delivery that is not an [http.Request]. It takes the body exactly as it arrived,
// the value of the signature header, and the time of arrival.
func VerifyEvent(body []byte, signature, secret string, now time.Time) (Event, error) {
	// Anyone can sign with an empty secret, which is what an unset variable gives.
	if secret = strings.TrimSpace(secret); secret == "" {
		return Event{}, ErrNoSecret
	}
	timestamp, candidates := splitSignature(signature)
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || len(candidates) == 0 {
		return Event{}, ErrNoSignature
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(timestamp + "."))
	mac.Write(body)
	expected := hex.AppendEncode(nil, mac.Sum(nil))
	if !slices.ContainsFunc(candidates, func(v1 string) bool { return hmac.Equal([]byte(v1), expected) }) {
		return Event{}, ErrBadSignature
	}
	if now.Sub(time.Unix(seconds, 0)).Abs() > SignatureTolerance {
		return Event{}, ErrStaleSignature
	}
	var event Event
	if err := json.Unmarshal(body, &event); err != nil {
		return Event{}, fmt.Errorf("the signed body is not an event: %w", err)
	}
	return event, nil
}

func splitSignature(signature string) (timestamp string, candidates []string) {
	for part := range strings.SplitSeq(signature, ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(part), "="); name {
		case "t":
			timestamp = value
		case "v1":
			candidates = append(candidates, value)
		}
	}
	return timestamp, candidates
}
