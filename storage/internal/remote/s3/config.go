package s3

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"gopkg.in/ini.v1"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
)

const (
	keyPrefix     = "fs.s3a."
	defaultRegion = "us-east-1"
)

// config is how one bucket is reached. Settings come first, then the environment, then the profile.
type config struct {
	endpoint  *url.URL // nil for Amazon's
	pathStyle bool
	region    string
	// credentials is nil if requests are not signed.
	credentials aws.CredentialsProvider
}

func newConfig(bucket string, settings conf.Settings) (c config, err error) {
	settings = forBucket(bucket, settings)
	profile, err := loadProfile()
	if err != nil {
		return c, err
	}
	c.region = cmp.Or(conf.S3Region.Get(settings), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), profile["region"], defaultRegion)
	c.pathStyle = conf.S3PathStyle.Get(settings) || strings.Contains(bucket, ".") // a dot would not match the server's certificate
	c.credentials, err = findCredentials(bucket, settings, profile)
	if err != nil {
		return c, err
	}
	endpoint := cmp.Or(conf.S3Endpoint.Get(settings), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), profile["endpoint_url"])
	if endpoint == "" || endpoint == "s3.amazonaws.com" { // which stands for all regions
		return c, nil
	}
	c.endpoint, err = parseEndpoint(endpoint, conf.S3TLS.Get(settings))
	if err != nil {
		return c, err
	}
	host := c.endpoint.Hostname()
	c.pathStyle = c.pathStyle || net.ParseIP(host) != nil || !strings.Contains(host, ".") // such a host has no subdomains
	return c, nil
}

// forBucket lets fs.s3a.bucket.NAME.KEY take the place of fs.s3a.KEY.
func forBucket(bucket string, settings conf.Settings) conf.Settings {
	own := maps.Clone(settings)
	for key, value := range settings {
		if rest, found := strings.CutPrefix(key, keyPrefix+"bucket."+bucket+"."); found {
			own[keyPrefix+rest] = value
		}
	}
	return own
}

func parseEndpoint(text string, useTLS bool) (*url.URL, error) {
	switch {
	case strings.Contains(text, "://"):
	case useTLS:
		text = "https://" + text
	default:
		text = "http://" + text
	}
	endpoint, err := url.Parse(text)
	if err != nil || endpoint.Host == "" || endpoint.User != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, diag.Errorf("the S3 endpoint is not of the form https://host:port").Hint("check %s and AWS_ENDPOINT_URL", conf.S3Endpoint.Key)
	}
	return endpoint, nil
}

// loadProfile returns the keys of the chosen profile in the AWS command's two files.
func loadProfile() (map[string]string, error) {
	name := cmp.Or(os.Getenv("AWS_PROFILE"), "default")
	home, _ := os.UserHomeDir() // without one there are no such files
	profile := map[string]string{}
	for _, path := range []string{
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), filepath.Join(home, ".aws", "config")),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), filepath.Join(home, ".aws", "credentials")),
	} {
		file, err := ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true, SpaceBeforeInlineComment: true}, path)
		if err != nil { // whose text may quote a secret
			return nil, diag.InFile(path, "cannot be read as a file of AWS profiles")
		}
		maps.Copy(profile, file.Section("profile "+name).KeysHash())
		maps.Copy(profile, file.Section(name).KeysHash())
	}
	return profile, nil
}

func findCredentials(bucket string, settings conf.Settings, profile map[string]string) (aws.CredentialsProvider, error) {
	providers := conf.S3CredentialsProvider.Get(settings)
	isAnonymous := strings.Contains(providers, "AnonymousAWSCredentialsProvider")
	if isAnonymous && !strings.Contains(providers, ",") {
		return nil, nil
	}
	for _, key := range [][3]string{
		{conf.S3AccessKey.Get(settings), conf.S3SecretKey.Get(settings), conf.S3SessionToken.Get(settings)},
		{os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")},
		{profile["aws_access_key_id"], profile["aws_secret_access_key"], profile["aws_session_token"]},
	} {
		if key[0] != "" && key[1] != "" {
			return credentials.NewStaticCredentialsProvider(key[0], key[1], key[2]), nil
		}
	}
	switch {
	case profile["credential_process"] != "":
		return aws.NewCredentialsCache(processcreds.NewProvider(profile["credential_process"])), nil
	case profile["role_arn"]+profile["sso_session"]+profile["sso_start_url"] != "":
		return nil, diag.Errorf("the AWS profile signs in by a role or by SSO, which is not supported").
			Hint("take its key into the environment with aws configure export-credentials --format env")
	case strings.Contains(providers, "IAMInstanceCredentialsProvider"), strings.Contains(providers, "InstanceProfileCredentialsProvider"):
		return aws.NewCredentialsCache(ec2rolecreds.New()), nil
	case isAnonymous:
		return nil, nil
	default:
		return nil, diag.Errorf("there are no credentials for the S3 bucket %s", bucket).
			Hint("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or map it to a local copy with %s", conf.LocationMap.Key)
	}
}
