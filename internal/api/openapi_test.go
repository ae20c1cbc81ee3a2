package api

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"testing"

	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/jsonin"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

func TestCommittedOpenAPIIsCurrent(t *testing.T) {
	const path = "../../docs/openapi.json"
	var indented bytes.Buffer
	err := json.Indent(&indented, orFatal(OpenAPI("http://127.0.0.1:8080", "svc"))(t), "", "\t")
	current := append(indented.Bytes(), '\n')
	if err == nil && *update {
		err = os.WriteFile(path, current, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if committed, err := os.ReadFile(path); err != nil || !bytes.Equal(committed, current) {
		t.Fatalf("docs/openapi.json is stale (%v): run `make openapi`", err)
	}
}

func TestEveryOperationHasARoute(t *testing.T) {
	for _, group := range groups() {
		for _, op := range group.operations {
			if function, ok := topology.Find(op.name); !ok || len(function.Routes) != 1 {
				t.Errorf("%s has no route in the topology", op.name)
			}
		}
	}
}

// Even an empty anchors object turns the search on, and a stated size binds the upload.
func TestRequestExampleWorksWithAnyFile(t *testing.T) {
	schemas := jsonin.NewRegistry()
	shown := example(schemas, schemas.Schema(reflect.TypeFor[CreateAndSendIn](), true, ""), true).(map[string]any)
	if shown["anchors"] != nil || shown["size_bytes"] != nil || shown["signers"] == nil {
		t.Errorf("the example is %v", shown)
	}
}

func TestNoExampleAsksForASecondUpload(t *testing.T) {
	committed, err := os.ReadFile("../../docs/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(committed, []byte(`"more_files": [`)) {
		t.Error("an example has more_files")
	}
}
