#!/usr/bin/env bats
# Pipelines as make runs them: in /bin/sh, without pipefail.

setup() {
    checkout=$(cd "$BATS_TEST_DIRNAME/.." && pwd -P)
    export PATH="$checkout/bin:$PATH" BEE_CACHE_DIR="$BATS_TEST_TMPDIR/cache"
    cp -R "$checkout/examples/shop" "$BATS_TEST_TMPDIR/shop"
    cd -P "$BATS_TEST_TMPDIR/shop"
}

@test "a failed run fails the pipeline, and shows every cause" {
    run /bin/sh -c 'bee-trx report.xml | bee-truncate --budget 2048 | bee-show'
    [ "$status" -eq 1 ]
    [[ $output == *KeyError*ValueError*ZeroDivisionError* ]]
}

@test "a stream that stops short fails the pipeline" {
    run /bin/sh -c 'bee-trx report.xml | head -n 2 | bee-truncate'
    [ "$status" -eq 5 ]
}

@test "a build that breaks is not saved by a green report" {
    echo '<testsuite><testcase name="a"/></testsuite>' > green.xml
    run /bin/sh -c 'bee-exec -- true | bee-trx --chain green.xml | bee-truncate'
    [ "$status" -eq 0 ]
    run /bin/sh -c 'bee-exec -- false | bee-trx --chain green.xml | bee-truncate'
    [ "$status" -eq 1 ]
}

@test "a cut is undone byte for byte" {
    seq 100000 > long.log
    id=$(bee-truncate --budget 600 < long.log | sed -n 's/.*"recall":"\([0-9a-f]*\)".*/\1/p')
    bee-recall "$id" | cmp - long.log
}

@test "head ends a command quietly" {
    run /bin/sh -c 'seq 2000000 | bee-show | head -n 1'
    [ "$output" = 1 ]
}

@test "the loop of edit, test and compare tells what each edit did" {
    export PATH="$checkout/.venv/bin:$PATH" PYTHONDONTWRITEBYTECODE=1
    git init -q && git add .
    loop='bee-exec -- pytest --tb=short | bee-log | bee-compare --last tests --fail-on new | bee-truncate --as text'

    run /bin/sh -c "$loop"
    [ "$status" -eq 1 ]
    [[ $output == *"no previous run"*"123 new"* ]]

    bee-edit shop/prices.py --old 'sku.upper()' --new 'sku'
    run /bin/sh -c "$loop"
    [ "$status" -eq 0 ]
    [[ $output == *"nothing new, 120 fixed, 3 known"* ]]

    bee-edit shop/shipping.py --old '// 10' --new '// 100'
    run /bin/sh -c "$loop"
    [ "$status" -eq 1 ]
    [[ $output == *"new failed: tests.test_shipping.test_zone"*"2 new, 3 known"* ]]

    bee-edit shop/shipping.py --old 'def zone_of' --new 'def zone_of('
    /bin/sh -c "$loop" || true
    run /bin/sh -c "$loop"
    [ "$status" -eq 1 ]
    [[ $output == *"stopped early"* ]]
}
