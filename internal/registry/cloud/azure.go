package cloud

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/containers/azcontainerregistry"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	// acrUser is the user name that tells ACR that the password is a refresh token.
	acrUser = "00000000-0000-0000-0000-000000000000"
	// acrLifetime is well within the three hours that a refresh token lasts.
	acrLifetime = time.Hour
	acrScope    = "https://containerregistry.azure.net/.default"
)

// azure exchanges an access token of Microsoft Entra for the registry's refresh token.
func (i *Identity) azure(ctx context.Context, host string) (Login, error) {
	tenant := os.Getenv("AZURE_TENANT_ID")
	token, err := i.entraToken(ctx, tenant)
	if err != nil {
		return Login{}, fmt.Errorf("getting a Microsoft Entra access token: %w", err)
	}
	options := policy.ClientOptions{Transport: i.client, Retry: policy.RetryOptions{MaxRetries: -1}}
	client, err := azcontainerregistry.NewAuthenticationClient("https://"+host, &azcontainerregistry.AuthenticationClientOptions{ClientOptions: options})
	if err != nil {
		return Login{}, fmt.Errorf("creating the ACR client: %w", err)
	}
	answer, err := client.ExchangeAADAccessTokenForACRRefreshToken(ctx, azcontainerregistry.PostContentSchemaGrantTypeAccessToken, host,
		&azcontainerregistry.AuthenticationClientExchangeAADAccessTokenForACRRefreshTokenOptions{AccessToken: &token.AccessToken, Tenant: &tenant})
	if err != nil {
		return Login{}, fmt.Errorf("getting an ACR refresh token: %w", err)
	}
	if answer.RefreshToken == nil || *answer.RefreshToken == "" {
		return Login{}, fmt.Errorf("%s sent no refresh token", host)
	}
	return Login{Username: acrUser, Password: *answer.RefreshToken, Expires: time.Now().Add(acrLifetime)}, nil
}

// entraToken exchanges the pod's Workload ID token for an access token. It uses the standard OAuth 2 client and not
// azidentity, whose errors quote a response that it cannot decode, token included. Those errors would be logged.
func (i *Identity) entraToken(ctx context.Context, tenant string) (*oauth2.Token, error) {
	assertion, err := readTokenFile("AZURE_FEDERATED_TOKEN_FILE")
	if err != nil {
		return nil, err
	}
	authority := strings.TrimSuffix(cmp.Or(os.Getenv("AZURE_AUTHORITY_HOST"), "https://login.microsoftonline.com"), "/")
	config := clientcredentials.Config{
		ClientID:  os.Getenv("AZURE_CLIENT_ID"),
		TokenURL:  authority + "/" + url.PathEscape(tenant) + "/oauth2/v2.0/token",
		Scopes:    []string{acrScope},
		AuthStyle: oauth2.AuthStyleInParams,
		EndpointParams: url.Values{
			"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
			"client_assertion":      {assertion},
		},
	}
	return config.Token(context.WithValue(ctx, oauth2.HTTPClient, i.client))
}
