package main

import (
	"os"
	"strings"
	"testing"
)

// The file lists what the release of format 1 deploys with the default settings, but for the API's deployment, which every change renews,
// and the CloudWatch dashboard and each queue's alarm, which hold nothing and which the changelog retires.
// Under another logical id CloudFormation would replace a resource: the table would be empty, and every link dead.
func TestWhatTheReleaseDeployedKeepsItsStackAndLogicalID(t *testing.T) {
	released, err := os.ReadFile("testdata/released-ids.txt")
	if err != nil {
		t.Fatal(err)
	}
	present := map[string]bool{}
	for name, stack := range get(t, assembleDefaults).stacks {
		for id, r := range stack.Resources {
			present[name+" "+r.Type+" "+id] = true
		}
		for _, output := range stack.Outputs {
			present[name+" Export "+output.Export.Name] = true
		}
	}
	for line := range strings.SplitSeq(strings.TrimSpace(string(released)), "\n") {
		if !present[line] {
			t.Errorf("%s is gone", line)
		}
	}
}
