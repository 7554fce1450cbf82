package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"cloud.google.com/go/compute/metadata"
	"golang.org/x/oauth2"
)

// google asks the metadata server, which answers for GKE Workload Identity or else for the node.
// The token source of golang.org/x/oauth2/google makes the same call, but cannot be given an HTTP client.
func (i *Identity) google(ctx context.Context) (Login, error) {
	answer, err := metadata.NewClient(i.client).GetWithContext(ctx, "instance/service-accounts/default/token")
	if err != nil {
		return Login{}, fmt.Errorf("getting a Google access token: %w", err)
	}
	var token oauth2.Token
	if json.Unmarshal([]byte(answer), &token) != nil || token.AccessToken == "" {
		return Login{}, errors.New("the Google metadata server sent no access token")
	}
	return Login{Username: "oauth2accesstoken", Password: token.AccessToken, Expires: time.Now().Add(time.Duration(token.ExpiresIn) * time.Second)}, nil
}
