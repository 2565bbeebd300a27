# Both papers' whole grids, for a GPU. `hslib run --profile paper --dry-run` prints the cost.
corpus: real
languages: [ar, en, de, id, it, pl, pt, es, fr]
sizes: [16, 32, 64, 128, 256, full]
seeds: [2018, 2019, 2020, 2021, 2022]

experiments:
  # Aluru et al., Table 3
  - scenario: monolingual
    models: [laser_lr]
    settings: {C: [0.01, 0.1, 1, 10], class_weight: balanced}
  - scenario: monolingual
    models: [muse_cnn_gru]
    settings: {rates: [2.0e-4, 3.0e-4, 5.0e-4], epochs: 20, batch_size: 16}
  - scenario: monolingual
    models: [mbert, translation_bert]
    settings: {rates: [2.0e-5, 3.0e-5, 5.0e-5], epochs: 5, batch_size: 16, max_tokens: 128}

  # Aluru et al., Table 4; size 0 is added by the scenario
  - scenario: multilingual
    models: [laser_lr]
    settings: {C: [0.01, 0.1, 1, 10], class_weight: balanced}
  - scenario: multilingual
    models: [mbert]
    settings: {rates: [2.0e-5, 3.0e-5, 5.0e-5], epochs: 5, batch_size: 16, max_tokens: 128}

  # Tita and Zubiaga, Tables I to IV, under both label rules
  - scenario: crosslingual
    models: [frozen_mbert, frozen_xlmr]
    variant: 5 epochs, 1e-4
    settings: {epochs: 5, rate: 1.0e-4}
  - scenario: crosslingual
    models: [frozen_mbert, frozen_xlmr]
    variant: 10 epochs, 3e-4
    settings: {epochs: 10, rate: 3.0e-4}
  - scenario: crosslingual
    models: [frozen_mbert, frozen_xlmr]
    variant: 15 epochs, 5e-5
    settings: {epochs: 15, rate: 5.0e-5}

  # Our baselines and comparisons
  - scenario: monolingual
    models: [majority, char_lr, labse_lr, labse_lr_unbalanced, recommended]
  - scenario: multilingual
    models: [majority, char_lr, labse_lr, labse_lr_upweighted, recommended]
  - scenario: transfer
    models: [laser_lr, labse_lr]
  - scenario: crosslingual
    models: [majority, labse_lr]
  - scenario: crosslingual
    models: [mbert_balanced]
    settings: {max_tokens: 35}

  # Stress tests
  - scenario: ready_made
    models: [majority, ready_made, ready_made_fast]
  - scenario: hatecheck
    models: [majority, char_lr, labse_lr, ready_made, ready_made_fast]
  - scenario: cross_source
    models: [char_lr, labse_lr]
  - scenario: evasion
    models: [char_lr, labse_lr]
    languages: [en, de, id, it, pl, pt, es, fr]
  - scenario: hatecheck
    models: [mbert]
    seeds: [2018]
    settings: {rates: [2.0e-5, 3.0e-5, 5.0e-5]}

# Aluru et al., Tables 6 and 7
explanations:
  - {models: [laser_lr, labse_lr, mbert], posts: 2000, samples: 5000}
