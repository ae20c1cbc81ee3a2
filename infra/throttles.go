package main

import (
	"net/http"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigateway"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/topology"
)

// throttle is a token bucket that all callers of one method on one path share.
// Each has its own, so a flood on one route leaves the others their requests.
type throttle struct{ perSecond, burst int }

var (
	// baseThrottle holds wherever nothing else is said, so that no route is ever without one.
	baseThrottle = throttle{10, 50}
	// keyedThrottle leaves the real limits, which are by key and account, to the functions.
	keyedThrottle = throttle{200, 400}

	// pageThrottles are for the pages that need more, or less. One view of the signing page makes about 20 requests,
	// and zooming or searching adds about as many. A first view also asks for ten assets.
	pageThrottles = map[topology.Route]throttle{
		{Method: http.MethodGet, Path: "/sign/{proxy+}"}:   {200, 500},
		{Method: http.MethodPost, Path: "/sign/{proxy+}"}:  {25, 100},
		{Method: http.MethodGet, Path: "/assets/{proxy+}"}: {600, 1250},
		{Method: http.MethodGet, Path: "/app/{proxy+}"}:    {50, 200},
		{Method: http.MethodPost, Path: "/app/{proxy+}"}:   {25, 100},
		{Method: http.MethodPost, Path: loginPath}:         {2, 20},
	}
)

// maxBurst is API Gateway's usual quota for an account, which no method's burst may pass.
const maxBurst = 5000

// loginPath is a resource only so that the login form, which anyone can post, shares no throttle with those who are logged in.
const loginPath = "/app/login"

// gatewayRoutes returns the routes that the gateway needs for a function.
func gatewayRoutes(f topology.Function) []topology.Route {
	if f.Name == topology.Dashboard {
		return slices.Concat(f.Routes, []topology.Route{{Method: anyMethod, Path: loginPath}, {Method: anyMethod, Path: loginPath + "/{proxy+}"}})
	}
	return f.Routes
}

// methodThrottles names real methods even where the route is ANY: a stage looks its settings up by the request's method.
func (d deployment) methodThrottles() *map[string]*awsapigateway.MethodDeploymentOptions {
	options := map[string]*awsapigateway.MethodDeploymentOptions{}
	set := func(route topology.Route, t throttle) {
		options[route.Path+"/"+route.Method] = &awsapigateway.MethodDeploymentOptions{
			ThrottlingRateLimit: d.scaled(t.perSecond), ThrottlingBurstLimit: jsii.Number(min(t.burst*d.LoadScale, maxBurst)),
		}
	}
	set(topology.Route{Method: "*", Path: "/*"}, baseThrottle)
	for route, t := range pageThrottles {
		set(route, t)
	}
	for _, f := range d.functions {
		// A function of the API that has no grant cannot check a key.
		if f.Program == topology.APIProgram && len(f.Grants) > 0 {
			set(f.Routes[0], keyedThrottle)
		}
	}
	return &options
}

func (c config) scaled(limit int) *float64 { return jsii.Number(limit * c.LoadScale) }
