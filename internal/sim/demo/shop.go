package demo

// The tour's project prices a shop's orders. It is written in sh, so that its check really runs on any machine.
const (
	tourProject = "tour" // which names its tab too
	priceFile   = "price.sh"
	checkScript = "./scripts/check"

	discountFile  = "tests/discount.txt"
	discountTests = "100 10 900\n100 20 1800\n"
)

func shop() project {
	return project{name: tourProject, branch: "main", files: map[string]string{
		"hailmux.toml":    `check = "` + checkScript + `"` + "\n",
		"scripts/check":   shopCheck,
		priceFile:         plainPrice,
		"tests/plain.txt": "250 1 250\n250 4 1000\n",
	}}
}

const shopCheck = `#!/bin/sh
# Each line of a test is a price, a count, and the total that they should give.
. ./price.sh
cat tests/*.txt | {
  passed=0 failed=0
  while read -r price count want; do
    got=$(total "$price" "$count")
    if [ "$got" = "$want" ]; then
      passed=$((passed + 1))
    else
      failed=$((failed + 1))
      echo "FAIL $count items at $price: got $got, want $want"
    fi
  done
  echo "$passed passed, $failed failed"
  [ "$failed" = 0 ]
}
`

const plainPrice = `# total PRICE COUNT prints what an order costs, in cents.
total() {
  echo $(($1 * $2))
}
`

// offByOnePrice fails its own test.
const offByOnePrice = `# total PRICE COUNT prints what an order costs, in cents.
total() {
  percent=100
  if [ "$2" -gt 10 ]; then percent=90; fi
  echo $(($1 * $2 * percent / 100))
}
`

const fixedPrice = `# total PRICE COUNT prints what an order costs, in cents.
total() {
  percent=100
  if [ "$2" -ge 10 ]; then percent=90; fi
  echo $(($1 * $2 * percent / 100))
}
`

const guardedPrice = `# total PRICE COUNT prints what an order costs, in cents.
total() {
  if [ "$2" -lt 1 ]; then echo refused; return 1; fi
  sum=$(($1 * $2))
  echo $(($2 < 10 ? sum : sum - sum / 10))
}
`

const tieredPrice = `# share COUNT prints how many percent of the full price are paid.
share() {
  case $1 in
    [0-9]) echo 100 ;;
    *) echo 90 ;;
  esac
}

# total PRICE COUNT prints what an order costs, in cents.
total() {
  echo $(($1 * $2 * $(share "$2") / 100))
}
`

// resolvedPrice passes the tests of every attempt, so they can land in any order.
const resolvedPrice = `# total PRICE COUNT prints what an order costs, in cents.
total() {
  if [ "$2" -lt 1 ]; then echo refused; return 1; fi
  percent=100
  if [ "$2" -ge 10 ]; then percent=90; fi
  echo $(($1 * $2 * percent / 100))
}
`
