"""Files that live R saves, against what R reads from them."""

import pandas as pd
import pytest

import hypernets_py as hn


@pytest.mark.parametrize("scipen", [0, -3, 4])
def test_as_character_of_any_double(r, tmp_path, scipen):
    path = tmp_path / "texts.rds"
    in_r = r.run(
        """local({
          set.seed(1)
          x <- signif(rnorm(3000), sample(17, 3000, TRUE)) * 10^sample(-20:20, 3000, TRUE)
          old <- options(scipen = scipen)
          on.exit(options(old))
          saveRDS(as.character(x), path)
          readRDS(path)
        })""",
        path=str(path),
        scipen=scipen,
    )
    assert hn.read_r(path).tolist() == list(in_r)


@pytest.mark.parametrize("options", ["version = 3", "version = 2", "ascii = TRUE"])
def test_a_table_saved_after_functions_and_classes(r, tmp_path, options):
    path = tmp_path / "workspace.RData"
    r.run(
        f"""local({{
          Account <- methods::setRefClass("Account", list(sum = "numeric"), where = environment())
          account <- Account$new(sum = 1)
          compiled <- list(Vectorize(function(a, b) a + b), stats::lm, stats::hclust)
          fit <- stats::lm(mpg ~ wt, datasets::mtcars)
          table <- data.frame(n = c(1.5, 2))
          save(Account, account, compiled, fit, table, file = path, {options})
        }})""",
        path=str(path),
    )
    pd.testing.assert_frame_equal(hn.read_r(path), pd.DataFrame({"n": [1.5, 2]}))
