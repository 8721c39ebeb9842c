package conf

// Remote file systems. Hadoop's core-site.xml and hdfs-site.xml supply the keys that a session has not set.
var (
	S3Endpoint = declare("fs.s3a.endpoint", "", text,
		"The S3 server; by default `AWS_ENDPOINT_URL`, or else Amazon's.")
	S3Region = declare("fs.s3a.endpoint.region", "", text,
		"The bucket's region; by default `AWS_REGION`, or else found by asking.")
	S3TLS = declare("fs.s3a.connection.ssl.enabled", "true", boolean,
		"Use HTTPS for an endpoint that names no scheme.")
	S3PathStyle = declare("fs.s3a.path.style.access", "false", boolean,
		"Put the bucket in a request's path, and not in its host name.")
	S3AccessKey = declare("fs.s3a.access.key", "", text,
		"The id of an S3 key; by default `AWS_ACCESS_KEY_ID`, or else the profile's.")
	S3SecretKey = declare("fs.s3a.secret.key", "", text,
		"The secret of that key.")
	S3SessionToken = declare("fs.s3a.session.token", "", text,
		"The token of a temporary key.")
	S3CredentialsProvider = declare("fs.s3a.aws.credentials.provider", "", text,
		"If no key is found, `IAMInstanceCredentialsProvider` asks the instance's metadata, and `AnonymousAWSCredentialsProvider` signs nothing.")
	DefaultFS = declare("fs.defaultFS", "", text,
		"The cluster that `hdfs:///path` means. A path without a scheme is always local.")
)
