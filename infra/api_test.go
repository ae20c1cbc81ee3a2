package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/topology"
)

// gatewayPaths returns the path of each of the API's resources, by the reference to it.
func (a *assembly) gatewayPaths() map[any]string {
	resources := map[any]*resource{}
	for _, r := range a.all("ApiGateway::Resource") {
		resources[r.ref()] = r
	}
	paths := map[any]string{"<" + a.all("ApiGateway::RestApi")[0].id + ".RootResourceId>": "/"}
	for ref, r := range resources {
		for ; r != nil; r = resources[r.at("ParentId")] {
			paths[ref] = "/" + r.at("PathPart").(string) + paths[ref]
		}
	}
	return paths
}

func (a *assembly) gatewayMethods() map[topology.Route]*resource {
	paths := a.gatewayPaths()
	methods := map[topology.Route]*resource{}
	for _, m := range a.all("ApiGateway::Method") {
		methods[topology.Route{Method: m.at("HttpMethod").(string), Path: paths[m.at("ResourceId")]}] = m
	}
	return methods
}

func invocationURI(function *resource, streams bool) string {
	const lambda = "arn:aws:apigateway:eu-central-1:lambda:path/"
	if streams {
		return lambda + "2021-11-15/functions/" + function.arn() + "/response-streaming-invocations"
	}
	return lambda + "2015-03-31/functions/" + function.arn() + "/invocations"
}

func TestTheAPIIsRegionalAndPassesBinaryBodies(t *testing.T) {
	deployed.one(t, "ApiGateway::RestApi", "Name", "acme").has(t, map[string]any{
		"EndpointConfiguration/Types": []string{"REGIONAL"},
		"BinaryMediaTypes":            []string{"*/*"},
	})
}

func TestEveryRouteLeadsToItsFunction(t *testing.T) {
	for _, a := range assembliesByRoutes(t) {
		methods := a.gatewayMethods()
		for _, f := range a.functions {
			for _, route := range gatewayRoutes(f) {
				method := methods[route]
				if method == nil {
					t.Fatalf("%v is missing", route)
				}
				method.has(t, map[string]any{
					"Integration/Type": "AWS_PROXY",
					"Integration/Uri":  invocationURI(a.function(t, f.Name), f.Streams),
				})
				if streams := method.at("Integration/ResponseTransferMode") == "STREAM"; streams != f.Streams {
					t.Errorf("%v streams: %t, want %t", route, streams, f.Streams)
				}
			}
		}
	}
}

func TestTheGatewayMayInvokeEveryRouteFunction(t *testing.T) {
	for _, a := range assembliesByRoutes(t) {
		api := "arn:aws:execute-api:eu-central-1:000000000000:" + a.all("ApiGateway::RestApi")[0].ref() + "/"
		for _, f := range a.functions {
			count := 0
			for _, p := range a.all("Lambda::Permission") {
				if p.at("FunctionName") == a.function(t, f.Name).arn() && strings.HasPrefix(p.at("SourceArn").(string), api) {
					count++
				}
			}
			if routes := len(gatewayRoutes(f)); count != routes {
				t.Errorf("%s has %d permissions for %d routes", f.Name, count, routes)
			}
		}
	}
}

func TestEveryOtherMethodOnEveryPathLeadsToTheFallback(t *testing.T) {
	for _, a := range assembliesByRoutes(t) {
		var declared []topology.Route
		for _, f := range a.functions {
			declared = append(declared, gatewayRoutes(f)...)
		}
		methods := a.gatewayMethods()
		fallback := invocationURI(a.function(t, topology.Fallback), false)
		for _, p := range a.gatewayPaths() {
			route := topology.Route{Method: "ANY", Path: p}
			if methods[route] == nil {
				t.Errorf("%s has no ANY method", p)
			} else if !slices.Contains(declared, route) {
				methods[route].has(t, map[string]any{"Integration/Uri": fallback})
			}
		}
	}
}

// API Gateway refuses a second one, but only during a deployment.
func TestAPathHasOneVariableChildAtMost(t *testing.T) {
	variableChild := map[string]string{}
	for _, p := range deployed.gatewayPaths() {
		parent, part := path.Split(p)
		if !strings.HasPrefix(part, "{") {
			continue
		}
		if other, ok := variableChild[parent]; ok {
			t.Errorf("%s has both %s and %s", parent, other, part)
		}
		variableChild[parent] = part
	}
}

func TestTheGatewaysOwnErrorsAreProblems(t *testing.T) {
	deployed.one(t, "ApiGateway::GatewayResponse", "ResponseType", "DEFAULT_4XX")
	deployed.one(t, "ApiGateway::GatewayResponse", "ResponseType", "DEFAULT_5XX")
	deployed.one(t, "ApiGateway::GatewayResponse", "ResponseType", "THROTTLED").has(t, map[string]any{
		"ResponseParameters/gatewayresponse.header.Retry-After": "'1'",
	})
	for _, response := range deployed.all("ApiGateway::GatewayResponse") {
		var p struct {
			Type, Title, Code, Detail, Instance string
			Status                              int
		}
		body := response.at("ResponseTemplates").(map[string]any)["application/json"].(string)
		if err := json.Unmarshal([]byte(body), &p); err != nil {
			t.Fatal(err)
		}
		if p.Title != http.StatusText(p.Status) || slices.Contains([]string{p.Type, p.Code, p.Detail, p.Instance}, "") {
			t.Errorf("incomplete problem: %s", body)
		}
		response.has(t, map[string]any{"StatusCode": strconv.Itoa(p.Status)})
	}
}

func TestTheGatewaysOwnErrorsArePagesForBrowsers(t *testing.T) {
	const fixedType = "ResponseParameters/gatewayresponse.header.Content-Type"
	for _, response := range deployed.all("ApiGateway::GatewayResponse") {
		if response.at("StatusCode") == "413" {
			response.has(t, map[string]any{fixedType: "'application/problem+json'"})
			continue
		}
		response.has(t, map[string]any{fixedType: nil})
		templates := response.at("ResponseTemplates").(map[string]any)
		// The gateway would put a variable's value into the page unescaped.
		page, _ := templates["text/html"].(string)
		if !strings.Contains(page, `lang="en"`) || !strings.Contains(page, `lang="de"`) || strings.Contains(page, "$") {
			t.Errorf("%s has the page %q", response.id, page)
		}
		if templates["application/problem+json"] != templates["application/json"] {
			t.Errorf("%s has no problem for those who ask for one", response.id)
		}
	}
}

func TestEveryRouteIsThrottledAndSignersHaveRoom(t *testing.T) {
	limits := func(a *assembly) map[topology.Route]throttle {
		found := map[topology.Route]throttle{}
		for _, setting := range list(a.all("ApiGateway::Stage")[0].at("MethodSettings")) {
			path := strings.NewReplacer("/~1", "/", "~1", "/").Replace(at(setting, "ResourcePath").(string))
			found[topology.Route{Method: at(setting, "HttpMethod").(string), Path: path}] = throttle{
				int(at(setting, "ThrottlingRateLimit").(float64)), int(at(setting, "ThrottlingBurstLimit").(float64)),
			}
		}
		return found
	}
	got, scaled, methods := limits(deployed), limits(get(t, assembleEverything)), deployed.gatewayMethods()
	every := topology.Route{Method: "*", Path: "/*"}
	for route, want := range map[topology.Route]throttle{
		{Method: "GET", Path: "/sign/{proxy+}"}:       {200, 500},
		{Method: "GET", Path: "/assets/{proxy+}"}:     {600, 1250},
		{Method: "POST", Path: "/app/login"}:          {2, 20},
		{Method: "POST", Path: "/api/v1/documents"}:   {200, 400},
		{Method: "GET", Path: "/api/v1/openapi.json"}: {},
		every: {10, 50},
	} {
		if got[route] != want {
			t.Errorf("%v has %v, want %v", route, got[route], want)
		}
	}
	for route, limit := range got {
		if route != every && methods[route] == nil && methods[topology.Route{Method: "ANY", Path: route.Path}] == nil {
			t.Errorf("%v has a throttle and no method", route)
		}
		if most := scaled[route]; most.perSecond != limit.perSecond*maxLoadScale || most.burst > 5000 {
			t.Errorf("%v has %v at the largest scale", route, most)
		}
	}
}

func TestTheAPIsPartsAreCreatedAFewAtATime(t *testing.T) {
	for _, a := range assembliesByRoutes(t) {
		earlier := laneEnds(t, a.stacks["api"])
		for _, id := range slices.Sorted(maps.Keys(a.stacks)) {
			nested := a.stacks["api"].Resources[id]
			if nested == nil || len(laneEnds(t, a.stacks[id])) == 0 {
				continue
			}
			for _, other := range earlier {
				if !slices.Contains(nested.DependsOn, other) {
					t.Errorf("%s does not wait for %s", id, other)
				}
			}
			earlier = []string{id}
		}
	}
}

// laneEnds returns the gateway's parts in a stack that no other waits for.
// Each part that another waits for is in that one's lane, so these are as many as the lanes.
func laneEnds(t *testing.T, stack *template) []string {
	t.Helper()
	var parts []string
	awaited := map[string]bool{}
	for _, part := range stack.Resources {
		if !slices.Contains([]string{"Resource", "Method", "GatewayResponse"}, strings.TrimPrefix(part.Type, "AWS::ApiGateway::")) {
			continue
		}
		parts = append(parts, part.id)
		if len(part.DependsOn) > 1 {
			t.Errorf("%s joins lanes: %v", part.id, part.DependsOn)
		}
		for _, id := range part.DependsOn {
			awaited[id] = true
		}
	}
	ends := slices.DeleteFunc(parts, func(id string) bool { return awaited[id] })
	if len(ends) > 3 {
		t.Errorf("%d parts can be created at once", len(ends))
	}
	return ends
}
