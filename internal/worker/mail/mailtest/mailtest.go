// Package mailtest runs Mailpit, a real SMTP server, on loopback.
package mailtest

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/local/tooltest"
)

// Server is a running Mailpit.
type Server struct {
	// Address is host:port of its SMTP side.
	Address string
	api     string
	t       testing.TB
}

// Message is a mail as Mailpit has parsed it.
type Message struct {
	ID, MessageID, Subject, Text, HTML string
	From                               Person
	To, Cc, Bcc, ReplyTo               []Person
	Attachments, Inline                []Attachment
}

// Attachment describes a file in a message.
type Attachment struct{ PartID, FileName, ContentType, ContentID string }

// Person is one entry of an address header.
type Person struct{ Name, Address string }

// Start runs PARAPH_MAILPIT, or the Mailpit that scripts/install-tools provides, with extra flags, until the test ends.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	s := &Server{Address: freeAddress(t), api: freeAddress(t), t: t}
	mailpit := exec.Command(tooltest.Find(t, "PARAPH_MAILPIT", "mailpit/bin/mailpit"), append(flags, "--smtp", s.Address, "--listen", s.api,
		"--database", filepath.Join(t.TempDir(), "mail.db"), "--disable-version-check", "--smtp-disable-rdns")...)
	must(t, mailpit.Start())
	t.Cleanup(func() {
		_ = mailpit.Process.Kill()
		_ = mailpit.Wait()
	})
	awaitListener(t, s.Address)
	awaitListener(t, s.api)
	return s
}

// Messages returns what has arrived, newest first.
func (s *Server) Messages() []Message {
	s.t.Helper()
	var list struct{ Messages []struct{ ID string } }
	s.get("messages", &list)
	messages := make([]Message, len(list.Messages))
	for i, listed := range list.Messages {
		s.get("message/"+listed.ID, &messages[i])
	}
	return messages
}

// Content returns an attachment, decoded.
func (s *Server) Content(m Message, a Attachment) []byte {
	s.t.Helper()
	return s.fetch("message/" + m.ID + "/part/" + a.PartID)
}

// Headers returns a message's headers as they came.
func (s *Server) Headers(m Message) (headers http.Header) {
	s.t.Helper()
	s.get("message/"+m.ID+"/headers", &headers)
	return headers
}

func (s *Server) get(path string, into any) {
	s.t.Helper()
	must(s.t, json.Unmarshal(s.fetch(path), into))
}

func (s *Server) fetch(path string) []byte {
	s.t.Helper()
	response, err := http.Get("http://" + s.api + "/api/v1/" + path)
	must(s.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	return body
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String()
}

func awaitListener(t testing.TB, address string) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		connection, err := net.Dial("tcp", address)
		if err == nil {
			must(t, connection.Close())
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("Mailpit did not start: %v", err)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
