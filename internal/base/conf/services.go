package conf

import (
	"strings"
)

// Connections to a metastore and to Spark.
var (
	MetastoreTLS = declare("hive.metastore.use.SSL", "false", boolean,
		"Connect to the metastore over TLS.")
	MetastoreTruststore = declare("hive.metastore.truststore.path", "", text,
		"A JKS, PKCS #12 or PEM file of the certificates that vouch for the metastore; by default the system's.")
	MetastoreTruststorePassword = declare("hive.metastore.truststore.password", "", text,
		"The password of that file.")
	MetastoreKerberos = declare("hive.metastore.sasl.enabled", "false", boolean,
		"Sign in to the metastore with the Kerberos ticket that `kinit` left.")
	MetastorePrincipal = declare("hive.metastore.kerberos.principal", "", text,
		"The metastore's Kerberos principal, such as `hive/_HOST@EXAMPLE.COM`.")
	RPCProtection = declare("hadoop.rpc.protection", "", listOf("authentication", "integrity", "privacy"),
		"Which of `authentication`, `integrity` and `privacy` a Kerberos connection to the metastore may have; by default any.")
	GuardMetastorePartitions = declare("minihive.metastore.guard.partitions", "true", boolean,
		"Before deleting a folder, look through the partitions of all the metastore's tables for one that lies there.")
	RemoteWrites = declare("minihive.remote.writes", "false", boolean,
		"Until it is set, S3, HDFS and a metastore that only `hive-site.xml` names are only read.")

	SparkTLS = declare("minihive.spark.ssl", "false", boolean,
		"Connect to Spark over TLS.")
	SparkTruststore = declare("minihive.spark.truststore.path", "", text,
		"A JKS, PKCS #12 or PEM file of the certificates that vouch for Spark; by default the system's.")
	SparkTruststorePassword = declare("minihive.spark.truststore.password", "", text,
		"The password of that file.")
	SparkPrincipal = declare("minihive.spark.kerberos.principal", "", text,
		"The Kerberos principal of Spark's Thrift Server. If it is set, minihive signs in with the ticket that `kinit` left.")
)

// listOf accepts any number of the choices, separated by commas.
func listOf(choices ...string) func(string) (string, error) {
	return func(list string) (string, error) {
		for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
			if _, err := oneOf(choices...)(item); err != nil {
				return "", err
			}
		}
		return list, nil
	}
}
