// Package audit is the trail of what happened to a document. Each entry hashes the one before it.
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Actor is who made a change, and from where.
type Actor struct {
	// Name is "system", "signer", "owner", "operator", "public_link", "api_key:" and the key's prefix, or "member:" and an address.
	// The member with the account's first address is "owner".
	Name string
	// Email is a member's address, and empty for everyone else.
	Email     string `json:",omitempty"`
	IPAddress string
	UserAgent string
}

// System is Paraph acting by itself.
var System = Actor{Name: "system"}

// Entry is one line of the trail. It is stored as it is hashed, so its time is text.
type Entry struct {
	ID           string            `json:"id"`
	Event        string            `json:"event"`
	CreatedAt    string            `json:"created_at"`
	Actor        string            `json:"actor"`
	SignerID     string            `json:"signer_id,omitempty"`
	Details      map[string]string `json:"details"`
	PreviousHash string            `json:"previous_hash"`
	Hash         string            `json:"hash"`
}

// TimeLayout is ISO 8601 with microseconds and an offset.
const TimeLayout = "2006-01-02T15:04:05.000000-07:00"

// Start stands in for the hash before the first entry.
const Start = "0000000000000000000000000000000000000000000000000000000000000000"

const maxUserAgent = 300

// Record completes an entry with its actor and time, and chains it to the hash before it.
func Record(e Entry, by Actor, now time.Time, previousHash string) Entry {
	details := map[string]string{}
	maps.Copy(details, e.Details)
	if by.Email != "" {
		details["member_email"] = by.Email
	}
	if by.IPAddress != "" {
		details["ip_address"] = by.IPAddress
	}
	if by.UserAgent != "" {
		details["user_agent"] = by.UserAgent[:min(len(by.UserAgent), maxUserAgent)]
	}
	for name, value := range details {
		details[name] = strings.ToValidUTF8(value, "\uFFFD") // JSON would do so after hashing
	}
	e.Details, e.Actor, e.CreatedAt, e.PreviousHash = details, by.Name, now.UTC().Format(TimeLayout), previousHash
	e.Hash = e.Digest()
	return e
}

// Digest hashes the entry's values as netstrings, which any language can rebuild byte for byte.
func (e Entry) Digest() string {
	values := []string{e.PreviousHash, e.ID, e.Event, e.CreatedAt, e.Actor, e.SignerID}
	for _, name := range slices.Sorted(maps.Keys(e.Details)) {
		values = append(values, name, e.Details[name])
	}
	hash := sha256.New()
	for _, value := range values {
		fmt.Fprintf(hash, "%d:%s,", len(value), value)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Verify checks a whole trail, and names the first entry that was changed or does not follow the one before it.
func Verify(trail []Entry) error {
	previous := Start
	for i, e := range trail {
		if e.Hash != e.Digest() {
			return fmt.Errorf("audit entry %d (%s) was changed", i+1, e.Event)
		}
		if e.PreviousHash != previous {
			return fmt.Errorf("audit entry %d (%s) does not follow the entry before it", i+1, e.Event)
		}
		previous = e.Hash
	}
	return nil
}

// UpTo drops the entries after the one with this hash, which were committed after the document was read.
func UpTo(trail []Entry, hash string) []Entry {
	if i := slices.IndexFunc(trail, func(e Entry) bool { return e.Hash == hash }); i >= 0 {
		return trail[:i+1]
	}
	return trail
}
