package v1alpha1

// ConditionNotificationsDelivered is false while one of a policy's receivers cannot be reached. Only a policy with notify has it.
const ConditionNotificationsDelivered = "NotificationsDelivered"

// The reasons of the NotificationsDelivered condition when it is false.
const (
	ReasonInvalidReceiver = "InvalidReceiver"
	ReasonDeliveryFailed  = "DeliveryFailed"
)

// The keys of a receiver's Secret.
const (
	ReceiverURLKey   = "url"
	ReceiverTokenKey = "token"
	ReceiverHMACKey  = "hmacKey"
)

// NotificationFormat is the form of a notification's body.
// +kubebuilder:validation:Enum=Slack;CloudEvents;Alertmanager
type NotificationFormat string

// The formats.
const (
	FormatSlack        NotificationFormat = "Slack"
	FormatCloudEvents  NotificationFormat = "CloudEvents"
	FormatAlertmanager NotificationFormat = "Alertmanager"
)

// Severity says which notifications a receiver gets.
// +kubebuilder:validation:Enum=Warning;Info
type Severity string

// The severities.
const (
	SeverityWarning Severity = "Warning"
	SeverityInfo    Severity = "Info"
)

// Receivers lists where a policy's notifications go.
// +kubebuilder:validation:MinItems=1
// +kubebuilder:validation:MaxItems=8
// +listType=map
// +listMapKey=secretName
type Receivers []Receiver

// Receiver is one place that notifications are sent to.
type Receiver struct {
	// SecretName names a Secret in the policy's namespace. It has the key url, and may have token (a bearer token) and hmacKey.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	SecretName string `json:"secretName"`

	// Format is Slack, CloudEvents or Alertmanager. Mattermost and Google Chat take the Slack format too.
	Format NotificationFormat `json:"format"`

	// Severity is Warning for failures, rollbacks and give-ups, or Info to add the successes.
	// +kubebuilder:default=Warning
	// +optional
	Severity Severity `json:"severity,omitempty"`
}

// Receivers returns the entries of notify, if there are any.
func (s *PolicySpec) Receivers() Receivers {
	if s.Notify == nil {
		return nil
	}
	return *s.Notify
}
