// Package topology declares Paraph's functions, routes, queues, rules, table and state machine, once.
// The CDK app deploys it and the local stack runs it, so what is tested is what is deployed.
package topology

import (
	"slices"
	"time"
)

// Program names a binary under functions/. Several functions can run one program.
type Program string

// The programs.
const (
	APIProgram      Program = "api"
	WebProgram      Program = "web"
	ScanProgram     Program = "scan"
	ConvertProgram  Program = "convert"
	InspectProgram  Program = "inspect"
	WorkflowProgram Program = "workflow"
	SealProgram     Program = "seal"
	WebhookProgram  Program = "webhook"
	MailProgram     Program = "mail"
	BatchProgram    Program = "batch"
	SweepProgram    Program = "sweep"
)

// Function is one Lambda function. It is started by its Routes, its Queue or its Schedule,
// or, if it has none of these, by the state machine.
type Function struct {
	Name     string
	Program  Program
	MemoryMB int
	Timeout  time.Duration
	Grants   []Grant
	// Image marks a function that needs a container image, because what it runs is too large for a zip.
	Image bool
	// NeedsFonts marks a function that checks or draws people's text, and so needs the Noto fonts.
	NeedsFonts bool

	Routes []Route
	// Streams marks a function whose response can be larger than Lambda's 6 MB buffer.
	Streams  bool
	Queue    *Queue
	Schedule time.Duration
}

// IdleEvent returns an event that gives the function nothing to do: a request for no page, an empty batch, or no document.
// It is for a function that has no Schedule.
func (f Function) IdleEvent() string {
	switch {
	case len(f.Routes) > 0:
		return `{"httpMethod":"GET","resource":"/keep-active","path":"/keep-active"}`
	case f.Queue != nil:
		return `{"Records":[]}`
	}
	return `{"document_id":"00000000-0000-0000-0000-000000000000"}`
}

// Route is a method and a path in API Gateway's notation. The method ANY matches every method.
type Route struct {
	Method string
	Path   string
}

// Functions returns every function of a stack.
func Functions() []Function {
	return slices.Concat(APIFunctions(), webFunctions(), workers())
}

// Find returns the function of that name.
func Find(name string) (Function, bool) {
	all := Functions()
	i := slices.IndexFunc(all, func(f Function) bool { return f.Name == name })
	if i < 0 {
		return Function{}, false
	}
	return all[i], true
}

// QueueNames returns the names of the functions that have a queue.
func QueueNames() []string {
	var names []string
	for _, f := range workers() {
		if f.Queue != nil {
			names = append(names, f.Name)
		}
	}
	return names
}
