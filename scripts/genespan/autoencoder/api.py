"""The autoencoder from Python."""

from typing import Any

from genespan.autoencoder.device import describe_device, set_up_device
from genespan.autoencoder.features import explain_latent
from genespan.autoencoder.fitting import TrainingSetup
from genespan.autoencoder.result import Autoencoder, Code
from genespan.autoencoder.settings import AutoencoderSettings, TrainingSettings
from genespan.autoencoder.stage import width_obstacle
from genespan.autoencoder.trials import final_model, heldout_trials
from genespan.autoencoder.verdict import Trials, comparison, verdicts
from genespan.explanation import explain_axes
from genespan.log import log
from genespan.reading.in_memory import Data
from genespan.study import Study


def train_autoencoder(data: Data, *, values: str, **settings: Any) -> Autoencoder:
    """Train a non-linear code, and judge it against PCA of the same width on held-out samples.

    Parameters
    ----------
    data, values
        As for `preprocess_matrix`.
    **settings
        Those of `preprocess_matrix`, and `latent` (the widths), `architecture`, `hidden`,
        `activation`, `seeds`, `scale` and `gene_sets`. `design` may name the `group` that is held
        out together, and a `label` that neighbours are asked to predict.

    Returns
    -------
    Autoencoder
        The `verdicts`, each seed's `comparison` and the `losses`. ``widths[k]`` has each
        sample's `latent` code, the genes behind its units as `features`, and the Keras `model`.

    Examples
    --------
    >>> result = genespan.train_autoencoder(adata, values="abundance", latent=2, seeds=1)
    >>> result.widths[2].latent.shape == (adata.n_obs, 2)
    True
    >>> result.verdicts["verdict"][0] in ("better", "tied", "worse")
    True
    """
    study = Study.of(data, {"values": values, **settings}, "autoencoder")
    chosen, sets = study.settings(AutoencoderSettings), study.gene_sets()
    set_up_device()
    setup = TrainingSetup.of(study.expression, study.design, study.settings(TrainingSettings))
    codes, trials = {}, []
    for width in chosen.widths:
        if why := width_obstacle(width, study.shape):
            log.warning(f"The autoencoder of width {width} was left out: {why}.")
            continue
        trials.append(heldout_trials(setup, width, chosen.seeds_of_job(1, 1)))
        final = final_model(setup, study.centring, width, chosen.seed)
        trials.append(final.trials)
        latent = explain_latent(final.encoder, study.expression, chosen.seed)
        codes[width] = Code(
            latent=latent.codes,
            features=latent.features,
            units=latent.units,
            **vars(explain_axes(latent.codes, study.expression, study.design, sets, chosen.seed)),
            encoder=final.encoder,
            model=final.model,
            summary=describe_device(),
        )
    joined = Trials.joined(trials)
    return Autoencoder(
        verdicts=verdicts(joined.tests),
        comparison=comparison(joined.tests),
        losses=joined.losses,
        widths=codes,
    )
