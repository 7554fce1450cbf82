package cloud

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// amazon calls ECR's GetAuthorizationToken.
func (i *Identity) amazon(ctx context.Context, fips bool, region string) (Login, error) {
	keys, err := i.amazonCredentials(ctx, region)
	if err != nil {
		return Login{}, fmt.Errorf("getting AWS credentials: %w", err)
	}
	options := ecr.Options{
		Region: region, BaseEndpoint: endpointOverride("AWS_ENDPOINT_URL_ECR"), HTTPClient: i.client, Retryer: aws.NopRetryer{},
		Credentials: credentials.StaticCredentialsProvider{Value: keys},
	}
	// The SDK refuses FIPS together with a custom endpoint.
	if fips && options.BaseEndpoint == nil {
		options.EndpointOptions.UseFIPSEndpoint = aws.FIPSEndpointStateEnabled
	}
	answer, err := ecr.New(options).GetAuthorizationToken(ctx, &ecr.GetAuthorizationTokenInput{})
	if err != nil {
		return Login{}, fmt.Errorf("getting an ECR token: %w", err)
	}
	for _, data := range answer.AuthorizationData {
		decoded, err := base64.StdEncoding.DecodeString(aws.ToString(data.AuthorizationToken))
		if username, password, ok := strings.Cut(string(decoded), ":"); ok && err == nil {
			return Login{Username: username, Password: password, Expires: aws.ToTime(data.ExpiresAt).Local()}, nil
		}
	}
	return Login{}, errors.New("ECR sent no token")
}

// amazonCredentials tries keys in the environment, IRSA and EKS Pod Identity, in the SDK's order. The SDK's default
// chain is not used, because it ends with the node's role, which nobody gave to the operator.
func (i *Identity) amazonCredentials(ctx context.Context, region string) (aws.Credentials, error) {
	switch {
	case os.Getenv("AWS_ACCESS_KEY_ID") != "":
		return aws.Credentials{
			AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: os.Getenv("AWS_SESSION_TOKEN"),
		}, nil
	case os.Getenv("AWS_ROLE_ARN") != "":
		return i.assumeRole(ctx, region)
	case os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != "":
		token, err := readTokenFile("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE")
		if err != nil {
			return aws.Credentials{}, err
		}
		return endpointcreds.New(os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI"), func(o *endpointcreds.Options) {
			o.HTTPClient, o.Retryer, o.AuthorizationToken = i.client, aws.NopRetryer{}, token
		}).Retrieve(ctx)
	default:
		return aws.Credentials{}, errors.New("the pod has none: give its ServiceAccount a role, by IRSA or EKS Pod Identity")
	}
}

func (i *Identity) assumeRole(ctx context.Context, region string) (aws.Credentials, error) {
	token, err := readTokenFile("AWS_WEB_IDENTITY_TOKEN_FILE")
	if err != nil {
		return aws.Credentials{}, err
	}
	client := sts.New(sts.Options{Region: region, BaseEndpoint: endpointOverride("AWS_ENDPOINT_URL_STS"), HTTPClient: i.client, Retryer: aws.NopRetryer{}})
	return stscreds.NewWebIdentityRoleProvider(client, os.Getenv("AWS_ROLE_ARN"), webIdentityToken(token), func(o *stscreds.WebIdentityRoleOptions) {
		o.RoleSessionName = "shipkeeper"
	}).Retrieve(ctx)
}

// webIdentityToken is a stscreds.IdentityTokenRetriever for a token that has already been read.
type webIdentityToken string

func (t webIdentityToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

// endpointOverride returns the URL in an environment variable, or nil to let the SDK choose the region's endpoint.
func endpointOverride(variable string) *string {
	if url := os.Getenv(variable); url != "" {
		return &url
	}
	return nil
}
