package main

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigateway"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscertificatemanager"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/settings"
)

const stageName = "prod"

// accessLogFormat names the route, such as /sign/{proxy+}. The path would be a link that signs or logs in.
const accessLogFormat = `{"time":"$context.requestTime","request_id":"$context.requestId","method":"$context.httpMethod",` +
	`"route":"$context.resourcePath","status":"$context.status","milliseconds":"$context.responseLatency",` +
	`"bytes":"$context.responseLength","gateway_error":"$context.error.responseType"}`

type apiStack struct {
	stack   awscdk.Stack
	baseURL string
}

// newAPIStack creates the REST API with the functions behind its routes.
func newAPIStack(app awscdk.App, d deployment, data *dataStack) (*apiStack, error) {
	stack := newStack(app, d.config, "api", "REST API and one function per route")
	accept(stack, slices.Concat(functionExceptions, apiExceptions)...)
	api := awsapigateway.NewRestApi(stack, jsii.String("Api"), &awsapigateway.RestApiProps{
		RestApiName:   &d.Name,
		EndpointTypes: &[]awsapigateway.EndpointType{awsapigateway.EndpointType_REGIONAL},
		DeployOptions: &awsapigateway.StageOptions{
			StageName:            jsii.String(stageName),
			AccessLogDestination: awsapigateway.NewLogGroupLogDestination(newLogGroup(stack, "/aws/apigateway/"+d.Name)),
			AccessLogFormat:      awsapigateway.AccessLogFormat_Custom(jsii.String(accessLogFormat)),
			MethodOptions:        d.methodThrottles(),
		},
		// The gateway decides by the request's first Accept type, which a browser chooses freely.
		// In return, request bodies reach the functions in base64.
		BinaryMediaTypes: jsii.Strings("*/*"),
		// The role that writes access logs is one per account and region, so other APIs can come to rely on it.
		// The CDK retains both the role and the account's setting: they stay when the next deployment finds them and leaves them out.
		CloudWatchRole: jsii.Bool(d.addsGatewayLogRole),
	})
	if err := addGatewayProblems(api); err != nil {
		return nil, err
	}

	// Workers import this only without a domain. It stays with one, since an export that is still imported cannot be dropped.
	stack.ExportValue(api.RestApiId(), nil)
	baseURL := stageURL(api)
	if d.Domain != "" {
		baseURL = addDomain(stack, api, d.config)
	}
	output(stack, "BaseUrl", baseURL)
	output(stack, "OidcRedirectUrl", baseURL+settings.OIDCCallbackPath)

	if err := addRoutes(api, functionBuilder{deployment: d, stack: stack, data: data, baseURL: baseURL}); err != nil {
		return nil, err
	}
	return &apiStack{stack, baseURL}, nil
}

// stageURL is built from the API's id. The stage depends on the functions, so api.Url() in their environment would be a cycle.
func stageURL(api awsapigateway.RestApi) string {
	host := *api.RestApiId() + ".execute-api." + *awscdk.Aws_REGION() + "." + *awscdk.Aws_URL_SUFFIX()
	return "https://" + host + "/" + stageName
}

// addDomain serves the API at the root of the operator's domain, and returns that URL.
// The stage's own URL stays, for the links that were sent before.
func addDomain(stack awscdk.Stack, api awsapigateway.RestApi, c config) string {
	domain := api.AddDomainName(jsii.String("Domain"), &awsapigateway.DomainNameOptions{
		DomainName:     &c.Domain,
		Certificate:    awscertificatemanager.Certificate_FromCertificateArn(stack, jsii.String("Certificate"), &c.DomainCertificateARN),
		EndpointType:   awsapigateway.EndpointType_REGIONAL,
		SecurityPolicy: awsapigateway.SecurityPolicy_TLS_1_2,
	})
	output(stack, "DomainRecord", c.Domain+" CNAME "+*domain.DomainNameAliasDomainName())
	return "https://" + c.Domain
}
