// Package imageinfo has the values that describe container images: references, platforms, version tags and ranges, and
// what a registry said about an image. It is pure: it reads nothing, writes nothing and imports no client, so a plan
// can use it. The package registry does the asking.
package imageinfo
